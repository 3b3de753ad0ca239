/* translate FILE [OPTION...]   Prints the WGSL of a shader, or why there is none. */
#include <spvkit.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static char data[1 << 22];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: translate FILE [OPTION...]\n", stderr);
        return 2;
    }
    spvkit_input input = {.data = data, .size = fread(data, 1, sizeof data, file), .name = argv[1]};
    fclose(file);

    spvkit_result *result = spvkit_convert(&input, (spvkit_options)argv + 2);
    int failed = result->status != SPVKIT_OK;
    if (*result->message) fprintf(stderr, "%s\n", result->message);
    if (!failed) fwrite(result->outputs[0].data, 1, result->outputs[0].size, stdout);
    spvkit_free(result);
    return failed;
}
