/* spvkit: reads, verifies and writes SPIR-V, and translates it to WGSL.
 *
 * Every function may be called from any thread, and from several at once. None keeps a pointer that it is
 * given, or changes what it points to. Each returns a result, never NULL, that the caller owns: it and all that
 * it points to last until spvkit_free. Text is UTF-8.
 */
#ifndef SPVKIT_H
#define SPVKIT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spvkit_status {
    SPVKIT_OK,
    SPVKIT_INVALID,     /* an input is not valid SPIR-V */
    SPVKIT_UNSUPPORTED, /* it is valid, but the output format or the target cannot express it */
    SPVKIT_LIMIT,       /* it is too large */
    SPVKIT_INTERNAL,    /* a bug in spvkit */
    SPVKIT_USAGE        /* an option or an argument is wrong */
} spvkit_status;

typedef enum spvkit_severity { SPVKIT_ERROR, SPVKIT_WARNING, SPVKIT_NOTE } spvkit_severity;

/* Options are a list that ends in NULL, or just NULL. Each is a flag of the command without its
 * dashes, and with = before its value: {"flip-y", "spec=0=64", "to=mlir", NULL}. */
typedef const char *const *spvkit_options;

/* A binary, assembly or MLIR. */
typedef struct spvkit_input {
    const void *data;
    size_t size;
    const char *name;       /* what diagnostics call it, or NULL */
    spvkit_options options; /* for a stage of a pipeline, its own entry and spec; otherwise NULL */
} spvkit_input;

typedef struct spvkit_output {
    const char *data; /* aligned for any type, and followed by a zero that size does not count */
    size_t size;
    const char *layout; /* for WGSL, the layout file; otherwise NULL */
} spvkit_output;

typedef struct spvkit_diagnostic {
    spvkit_severity severity;
    const char *file;
    const char *message; /* may hold a shader's names as they are */
    ptrdiff_t offset;    /* in bytes, or -1 if it is about the whole input */
    int line, column;    /* from 1, or 0 if the input is a binary */
} spvkit_diagnostic;

typedef struct spvkit_result {
    spvkit_status status;
    const char *message; /* all diagnostics, or the fault in usage, safe to print; empty if there are none */
    const spvkit_output *outputs; /* one for each input if the status is SPVKIT_OK, and otherwise none */
    size_t output_count;
    const spvkit_diagnostic *diagnostics;
    size_t diagnostic_count;
} spvkit_result;

/* Translates a module to WGSL, or with the option "to" writes it as spv, spvasm or mlir. */
spvkit_result *spvkit_convert(const spvkit_input *input, spvkit_options options);

/* Translates stages that share bind groups to WGSL, so that they agree. */
spvkit_result *spvkit_convert_pipeline(const spvkit_input *stages, size_t count, spvkit_options options);

/* Checks a module, also against the option "target-env". The output is empty. */
spvkit_result *spvkit_verify(const spvkit_input *input, spvkit_options options);

/* Describes a module. The output is JSON. */
spvkit_result *spvkit_reflect(const spvkit_input *input, spvkit_options options);

/* Frees a result. NULL is allowed. */
void spvkit_free(spvkit_result *result);

#ifdef __cplusplus
}
#endif

#endif
