"""The CUDA back end: row kernels as PTX, with a thread for each row. It needs no GPU, driver or toolkit."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from llvmlite import binding

from moondog import locks
from moondog.compiler import cache
from moondog.compiler.modules import digest, module_of
from moondog.compiler.units import Kernel, Unit, slots

OLDEST_GPU = "sm_75"  # a driver compiles PTX for any later one

# LLVM would move large blocks a byte at a time.
_BLOCK_MOVE = re.compile(r"call void @llvm\.(memcpy|memset)\.p0\.(?:p0\.)?i64\((.*), i64 ([^,]*), i1 false\)")
_LARGEST_UNROLLED = 64  # bytes
_MOVER = """
define internal void @moondog_{name}(ptr %to, {source}, i64 %size) alwaysinline {{
start:
  %to_place = ptrtoint ptr %to to i64
  {prepare}
  %places = or i64 %to_place, %from_place
  %odd = and i64 %places, 7
  %aligned = icmp eq i64 %odd, 0
  %rounded = and i64 %size, -8
  %whole = select i1 %aligned, i64 %rounded, i64 0
  br label %words
words:
  %w = phi i64 [0, %start], [%next_w, %word]
  %more_words = icmp ult i64 %w, %whole
  br i1 %more_words, label %word, label %bytes
word:
  {word}
  %word_to = getelementptr i8, ptr %to, i64 %w
  store i64 %word_value, ptr %word_to, align 8
  %next_w = add i64 %w, 8
  br label %words
bytes:
  %b = phi i64 [%whole, %words], [%next_b, %byte]
  %more_bytes = icmp ult i64 %b, %size
  br i1 %more_bytes, label %byte, label %done
byte:
  {byte}
  %byte_to = getelementptr i8, ptr %to, i64 %b
  store i8 %byte_value, ptr %byte_to
  %next_b = add i64 %b, 1
  br label %bytes
done:
  ret void
}}
"""
_MOVERS = _MOVER.format(
    name="memcpy",
    source="ptr %from",
    prepare="%from_place = ptrtoint ptr %from to i64",
    word="%word_from = getelementptr i8, ptr %from, i64 %w\n  %word_value = load i64, ptr %word_from, align 8",
    byte="%byte_from = getelementptr i8, ptr %from, i64 %b\n  %byte_value = load i8, ptr %byte_from",
) + _MOVER.format(
    name="memset",
    source="i8 %byte_value",
    prepare="%from_place = add i64 0, 0\n  %wide = zext i8 %byte_value to i64",
    word="%word_value = mul i64 %wide, u0x0101010101010101",
    byte="",
)


def entry_of(kernel: Kernel) -> str:
    """It takes the count of rows, then a word for each parameter, or for an array its start, length and stride."""
    return f"{kernel.symbol}_launch"


def fetch(units: Sequence[Unit], kernel: Kernel) -> bytes:
    """The PTX of one kernel, from the cache if it is there. Apart, they spare the driver those that nobody calls."""
    with locks.compiling:
        name = f"{units[-1].name}.{kernel.function.__name__}.cuda"
        return cache.fetch(name, [digest(unit, False) for unit in units], lambda: emit(units, [kernel]).encode())


def emit(units: Sequence[Unit], kernels: Sequence[Kernel]) -> str:
    """These kernels of the linked units. A GPU runs the release build, which has no checks."""
    with locks.compiling:
        _announce_once(units[-1].name)
        machine = _machine()
        module = binding.parse_assembly("\n".join(map(_entry, kernels)))
        for unit in units:
            module.link_in(module_of(unit))
        module.triple = machine.triple
        module.data_layout = str(machine.target_data)
        for function in module.functions:
            if not function.is_declaration and function.name not in map(entry_of, kernels):
                function.linkage = binding.Linkage.internal
        passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
        passes.getModulePassManager().run(module, passes)
        if missing := [each.name for each in module.functions if each.is_declaration and "moondog_" in each.name]:
            raise LookupError(f"no unit provides {', '.join(sorted(missing))}")
        module = binding.parse_assembly(_BLOCK_MOVE.sub(_move_by_words, str(module)) + _MOVERS)
        inliner = binding.create_new_module_pass_manager()
        inliner.add_always_inliner_pass()
        inliner.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
        text: str = machine.emit_assembly(module)
        return text


def _move_by_words(call: re.Match[str]) -> str:
    name, places, size = call.groups()
    if size.isdecimal() and int(size) <= _LARGEST_UNROLLED:
        return call[0]
    return f"call void @moondog_{name}({places}, i64 {size})"


def _entry(kernel: Kernel) -> str:
    """Calls a row kernel for the thread's row. What it flags is not kept: reading that would make the host wait."""
    words = ["i64 %count"]
    setting_up = []
    arguments = ["ptr %answer", "ptr %answer", "i64 %row"]
    for number, slot in enumerate(slots(kernel.function)[1:-1]):
        name = f"%p{number}"
        array = "{ptr, i64, i64}"
        if slot.kind == "int":
            words.append(f"i64 {name}")
            arguments.append(f"i64 {name}")
        elif slot.kind == "bool":
            words.append(f"i64 {name}")
            setting_up.append(f"{name}.byte = trunc i64 {name} to i8")
            arguments.append(f"i8 {name}.byte")
        elif slot.kind == "record":
            words.append(f"ptr {name}")
            arguments.append(f"ptr {name}")
        else:
            words += [f"ptr {name}", f"i64 {name}.length", f"i64 {name}.stride"]
            setting_up += [
                f"{name}.0 = insertvalue {array} poison, ptr {name}, 0",
                f"{name}.1 = insertvalue {array} {name}.0, i64 {name}.length, 1",
                f"{name}.2 = insertvalue {array} {name}.1, i64 {name}.stride, 2",
            ]
            arguments.append(f"{array} {name}.2")
    kinds = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
    registers = [
        f"%{name}.32 = call i32 @llvm.nvvm.read.ptx.sreg.{name}.x()\n%{name} = zext i32 %{name}.32 to i64"
        for name in ("tid", "ntid", "ctaid", "nctaid")
    ]
    return "\n".join(
        [
            f"declare i32 @{kernel.symbol}({kinds})",
            f"define ptx_kernel void @{entry_of(kernel)}({', '.join(words)}) {{",
            "start:",
            "%answer = alloca i64",
            *registers,
            *setting_up,
            "%before = mul i64 %ctaid, %ntid",
            "%first = add i64 %before, %tid",
            "%threads = mul i64 %nctaid, %ntid",
            "br label %test",
            "test:",
            "%row = phi i64 [%first, %start], [%next, %body]",
            "%inside = icmp slt i64 %row, %count",
            "br i1 %inside, label %body, label %done",
            "body:",
            f"call i32 @{kernel.symbol}({', '.join(arguments)})",
            "%next = add i64 %row, %threads",
            "br label %test",
            "done:",
            "ret void",
            "}",
        ]
    )


@functools.cache
def _announce_once(name: str) -> None:
    cache.announce(f"{name} for CUDA")


@functools.cache
def _machine() -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding.Target.from_triple("nvptx64-nvidia-cuda").create_target_machine(cpu=OLDEST_GPU, opt=2)
