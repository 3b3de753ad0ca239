package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// grammar is one of Khronos's JSON grammar files.
type grammar struct {
	Major        int           `json:"major_version"`
	Minor        int           `json:"minor_version"`
	Revision     int           `json:"revision"`
	Instructions []instruction `json:"instructions"`
	Kinds        []kind        `json:"operand_kinds"`
}

type availability struct {
	Version      string
	LastVersion  string
	Capabilities []string
	Extensions   []string
}

type instruction struct {
	availability
	Name     string `json:"opname"`
	Class    string
	Opcode   int
	Operands []operand
	Aliases  []string
}

type operand struct {
	Kind       string
	Quantifier string
	Name       string
}

type kind struct {
	Name       string `json:"kind"`
	Category   string
	Enumerants []enumerant
}

type enumerant struct {
	availability
	Name       string `json:"enumerant"`
	Value      number
	Parameters []operand
	Aliases    []string
}

// number is a JSON number, or a string that holds one in hexadecimal.
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(value)
	return err
}

// set is an instruction set with its grammar.
type set struct {
	grammar
	name       string // of its Set constant
	file       string
	importName string
	opPrefix   string // of its Op constants; empty if it gets none
}

var sets = []set{
	{name: "Core", file: "spirv.core", opPrefix: "Op"},
	{name: "GLSL", file: "extinst.glsl.std.450", importName: "GLSL.std.450", opPrefix: "OpGL"},
	{name: "OpenCL", file: "extinst.opencl.std.100", importName: "OpenCL.std", opPrefix: "OpCL"},
	{name: "DebugInfo", file: "extinst.debuginfo", importName: "DebugInfo"},
	{name: "OpenCLDebugInfo", file: "extinst.opencl.debuginfo.100", importName: "OpenCL.DebugInfo.100"},
	{name: "ShaderDebugInfo", file: "extinst.nonsemantic.shader.debuginfo", importName: "NonSemantic.Shader.DebugInfo."},
	{name: "DebugPrintf", file: "extinst.nonsemantic.debugprintf", importName: "NonSemantic.DebugPrintf"},
	{name: "DebugBreak", file: "extinst.nonsemantic.debugbreak", importName: "NonSemantic.DebugBreak"},
	{name: "ClspvReflection", file: "extinst.nonsemantic.clspvreflection", importName: "NonSemantic.ClspvReflection."},
	{name: "VkspReflection", file: "extinst.nonsemantic.vkspreflection", importName: "NonSemantic.VkspReflection."},
	{name: "AMDGCNShader", file: "extinst.spv-amd-gcn-shader", importName: "SPV_AMD_gcn_shader"},
	{name: "AMDShaderBallot", file: "extinst.spv-amd-shader-ballot", importName: "SPV_AMD_shader_ballot"},
	{name: "AMDExplicitVertex", file: "extinst.spv-amd-shader-explicit-vertex-parameter", importName: "SPV_AMD_shader_explicit_vertex_parameter"},
	{name: "AMDTrinaryMinMax", file: "extinst.spv-amd-shader-trinary-minmax", importName: "SPV_AMD_shader_trinary_minmax"},
	{name: "TOSA", file: "extinst.tosa.001000.1", importName: "TOSA.001000.1"},
	{name: "MotionEngine", file: "extinst.arm.motion-engine.100", importName: "Arm.MotionEngine.100"},
	// MLIR's dialect has this set, and the pinned headers do not.
	{name: "ExperimentalML", importName: "Arm.ExperimentalMLOperations.1", grammar: grammar{Instructions: []instruction{
		{Name: "CALL", Operands: []operand{{Kind: "LiteralInteger", Name: "Opcode"}, {Kind: "IdRef", Quantifier: "*", Name: "Parameters"}}},
	}}},
}

// load reads the grammar of every set from dir.
func load(dir string) error {
	for i := range sets {
		s := &sets[i]
		if s.file == "" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, s.file+".grammar.json"))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, &s.grammar); err != nil {
			return fmt.Errorf("%s: %w", s.file, err)
		}
	}
	addUnreleased(&sets[0])
	return nil
}

// addUnreleased adds to the core set what MLIR's dialect has and the pinned grammar does not.
func addUnreleased(core *set) {
	weak := enumerant{Name: "WeakAMD", Value: 3}
	weak.availability = availability{Version: "None", Capabilities: []string{"Linkage"}, Extensions: []string{"SPV_AMD_weak_linkage"}}
	for i := range core.Kinds {
		if k := &core.Kinds[i]; k.Name == "LinkageType" && len(k.Enumerants) == int(weak.Value) {
			k.Enumerants = append(k.Enumerants, weak)
		}
	}
}

// kindName is the Go name of an operand kind. Extended sets reuse each other's
// names for different enums, so theirs carry the set's name.
func (s *set) kindName(name string) string {
	for _, k := range s.Kinds {
		if k.Name == name && s.name != "Core" {
			return "Kind" + s.name + name
		}
	}
	return "Kind" + name
}
