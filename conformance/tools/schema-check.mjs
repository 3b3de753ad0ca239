// schema-check SCHEMA.json < LIST      Validates each JSON file in LIST, one a line, with Ajv.
//
// Prints "FILE<tab>ok" or "FILE<tab>first error", and exits 1 if any file has an error. A schema that is
// itself invalid, or has a keyword that JSON Schema lacks, gets no answers.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const ajv = new Ajv();
const validate = ajv.compile(read(process.argv[2]));

function verdictOn(path) {
  try {
    return validate(read(path)) ? 'ok' : ajv.errorsText(validate.errors, { dataVar: '' });
  } catch (error) {
    return error.message.split('\n')[0];
  }
}

for (const path of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  const verdict = verdictOn(path);
  console.log(`${path}\t${verdict}`);
  if (verdict !== 'ok') process.exitCode = 1;
}
