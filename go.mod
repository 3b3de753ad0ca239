module github.com/spvkit/spvkit

go 1.26
