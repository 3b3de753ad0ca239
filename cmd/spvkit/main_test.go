package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"spvkit": main}) }

// TestScripts runs the command as a user does. $EXAMPLE is a fragment shader's binary.
func TestScripts(t *testing.T) {
	example, err := filepath.Abs("../../examples/shade.frag.spv")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLE", example)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "holds": holds, "pad": pad, "redirect": redirect},
	})
}

// status N COMMAND... runs a command that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Check(err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// holds FOLDER N checks how many entries a folder has, hidden ones included.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if strconv.Itoa(len(entries)) != args[1] {
		ts.Fatalf("%s holds %v, want %s entries", args[0], entries, args[1])
	}
}

// pad FILE makes a binary large, with a mebibyte of the zeros that may follow it.
func pad(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append([]byte(ts.ReadFile(args[0])), make([]byte, 1<<20)...), 0o666))
}

// redirect stdin|stdout FILE N ARG... runs spvkit with a file itself as a standard stream, as a
// shell's < and >> do. It must exit with N. The script's own stdin would be a pipe.
func redirect(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.OpenFile(ts.MkAbs(args[1]), os.O_RDWR|os.O_APPEND, 0)
	ts.Check(err)
	defer file.Close()
	command := exec.Command("spvkit", args[3:]...)
	command.Dir, command.Stderr = ts.MkAbs("."), ts.Stderr()
	if args[0] == "stdin" {
		command.Stdin = file
	} else {
		command.Stdout = file
	}
	_ = command.Run()
	if got := command.ProcessState.ExitCode(); strconv.Itoa(got) != args[2] {
		ts.Fatalf("exit status %d, want %s", got, args[2])
	}
}
