/* threads VERTEX.spv FRAGMENT.spv REFUSED   Calls each function of the C library from several threads, and prints a layout file. */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <spvkit.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 8, TURNS = 50 };

static spvkit_input inputs[3];
static spvkit_result *first;

static void expect(spvkit_result *result, spvkit_status status, const char *text) {
    assert(result->status == status && (result->output_count > 0) == (status == SPVKIT_OK));
    assert(strstr(status == SPVKIT_OK ? result->outputs[0].data : result->message, text));
    spvkit_free(result);
}

static void *work(void *unused) {
    for (int turn = 0; turn < TURNS; turn++) {
        spvkit_result *pair = spvkit_convert_pipeline(inputs, 2, NULL);
        assert(pair->output_count == 2 && strcmp(pair->outputs[1].data, first->outputs[1].data) == 0);
        spvkit_free(pair);

        spvkit_result *refusal = spvkit_convert(&inputs[2], NULL);
        assert(refusal->diagnostic_count == 1 && refusal->diagnostics[0].severity == SPVKIT_ERROR && refusal->diagnostics[0].line > 1);
        expect(refusal, SPVKIT_UNSUPPORTED, "point size");

        spvkit_result *lossy = spvkit_convert(&inputs[2], (const char *[]){"lossy", NULL});
        assert(lossy->diagnostic_count == 1 && lossy->diagnostics[0].severity == SPVKIT_WARNING);
        expect(lossy, SPVKIT_OK, "@vertex");

        spvkit_result *binary = spvkit_convert(&inputs[2], (const char *[]){"to=spv", NULL});
        assert(binary->outputs[0].layout == NULL && *(const unsigned *)binary->outputs[0].data == 0x07230203);
        expect(spvkit_verify(&(spvkit_input){.data = binary->outputs[0].data, .size = binary->outputs[0].size}, NULL), SPVKIT_OK, "");
        spvkit_free(binary);

        expect(spvkit_reflect(&inputs[1], NULL), SPVKIT_OK, "\"samplerPairs\"");
        expect(spvkit_verify(&(spvkit_input){.data = inputs[0].data, .size = 60}, NULL), SPVKIT_INVALID, "error");
        expect(spvkit_convert(&(spvkit_input){0}, NULL), SPVKIT_INVALID, "empty");
        expect(spvkit_convert(inputs, (const char *[]){"flip-x", NULL}), SPVKIT_USAGE, "no option \"flip-x\"");
        expect(spvkit_convert(NULL, NULL), SPVKIT_USAGE, "NULL");
        expect(spvkit_convert_pipeline(inputs, 0, NULL), SPVKIT_USAGE, "at least one stage");
    }
    return unused;
}

int main(int argc, char **argv) {
    static char data[3][1 << 16];
    assert(argc == 4);
    for (int i = 0; i < 3; i++) {
        FILE *file = fopen(argv[1 + i], "rb");
        inputs[i] = (spvkit_input){.data = data[i], .size = fread(data[i], 1, sizeof data[i], file), .name = argv[1 + i]};
        fclose(file);
    }
    first = spvkit_convert_pipeline(inputs, 2, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    fputs(first->outputs[1].layout, stdout);
    spvkit_free(first);
    spvkit_free(NULL);
    return 0;
}
