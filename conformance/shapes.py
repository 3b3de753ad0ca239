"""Compute shaders that are large in one way each. A shape takes a factor, 1 or 10, and gives a module.

At 10 each has about 5 MB, so that the memory that any process takes counts for little.
"""
from corpus import compiled

PROLOGUE = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%action = OpTypeFunction %void
%zero = OpConstant %uint 0
%Data = OpTypeStruct %uint
%buffer = OpTypePointer StorageBuffer %Data
%cell = OpTypePointer StorageBuffer %uint
%private = OpTypePointer Private %uint
%data = OpVariable %buffer StorageBuffer
"""


def function(name: str, body: str) -> str:
    """A function whose body has the buffer's one number as %NAME_x, and its address as %NAME_p."""
    return (f"%{name} = OpFunction %void None %action\n%{name}_entry = OpLabel\n"
            f"%{name}_p = OpAccessChain %cell %data %zero\n%{name}_x = OpLoad %uint %{name}_p\n"
            f"{body}OpReturn\nOpFunctionEnd\n")


def assemble(declarations: str, body: str) -> bytes:
    return compiled(["spirv-as", "--target-env", "spv1.3", "-"], input=(PROLOGUE + declarations + function("main", body)).encode())


def lines(count: int, template: str) -> str:
    """Repeats a template, with {0} counting from 0 and {1} from 1."""
    return "".join(template.format(i, i + 1) for i in range(count))


def copies(count: int, text: str) -> str:
    """Repeats a text, with # counting from 0."""
    return "".join(text.replace("#", str(i)) for i in range(count))


def long_function(factor: int) -> bytes:
    body = "".join(f"float v{i} = d[{i % 64}] * a; for (int k = 0; k < n; k++) {{ if (v{i} > a) break; a += v{i}; }}\n"
                   for i in range(1000 * factor))
    source = ("#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { int n; float d[]; };\n"
              f"void main() {{ float a = d[0];\n{body}d[0] = a; }}\n")
    return compiled(["glslang", "-V", "--stdin", "-S", "comp"], input=source.encode())


def many_functions(factor: int) -> bytes:
    count = 4000 * factor
    square = function("f{0}", "%f{0}_y = OpIMul %uint %f{0}_x %f{0}_x\nOpStore %f{0}_p %f{0}_y\n")
    return assemble(lines(count, square), lines(count, "%call{0} = OpFunctionCall %void %f{0}\n"))


def many_globals(factor: int) -> bytes:
    count = 10000 * factor
    return assemble(lines(count + 1, "%g{0} = OpVariable %private Private\n"),
                    "OpStore %g0 %main_x\n" + lines(count, "%v{0} = OpLoad %uint %g{0}\nOpStore %g{1} %v{0}\n")
                    + f"OpStore %main_p %v{count - 1}\n")


def huge_switch(factor: int) -> bytes:
    """Switches with about as many cases as WGSL allows."""
    count = 1600 * factor
    switch = (f"OpSelectionMerge %merge# None\nOpSwitch %main_x %merge#{lines(count, ' {0} %case#_{0}')}\n"
              + lines(count, "%case#_{0} = OpLabel\nOpStore %main_p %k{0}\nOpBranch %merge#\n") + "%merge# = OpLabel\n")
    return assemble(lines(count, "%k{0} = OpConstant %uint {1}\n"), copies(8, switch))


def huge_constant(factor: int) -> bytes:
    """Tables with about as many elements as WGSL allows, all different."""
    count = 3000 * factor
    table = (lines(count, "%k#_{0} = OpConstant %uint 1#{0:05}\n")
             + f"%table# = OpConstantComposite %Table{lines(count, ' %k#_{0}')}\n%lookup# = OpVariable %whole Private %table#\n")
    use = "%at# = OpAccessChain %private %lookup# %main_x\n%found# = OpLoad %uint %at#\nOpStore %main_p %found#\n"
    return assemble(f"%count = OpConstant %uint {count}\n%Table = OpTypeArray %uint %count\n%whole = OpTypePointer Private %Table\n"
                    + copies(8, table), copies(8, use))


def deep_nesting(factor: int) -> bytes:
    """Nests of ifs, about as deep as WGSL allows."""
    depth = 6 * factor
    enter = lines(depth, "OpSelectionMerge %n#_end{0} None\nOpBranchConditional %test %n#_in{0} %n#_end{0}\n"
                         "%n#_in{0} = OpLabel\n")
    leave = "".join(f"OpStore %main_p %zero\nOpBranch %n#_end{i}\n%n#_end{i} = OpLabel\n" for i in reversed(range(depth)))
    return assemble("", "%test = OpIEqual %bool %main_x %zero\n" + copies(1200, enter + leave))


SHAPES = {shape.__name__.replace("_", "-"): shape
          for shape in (long_function, many_functions, many_globals, huge_switch, huge_constant, deep_nesting)}
