"""Which instructions an x86-64 library requires, from two kinds of evidence.

The guard is TensorFlow's own list of what it was compiled for: the code of cpu_feature_guard.cc
makes one call for each of the compiler's feature macros. Its strings tell nothing, because the
same file names the features that are unused.

A sample of functions finds what the guard never tests, and serves where there is no guard to read.
Finding an instruction proves nothing, since TensorFlow has AVX-512 kernels that it chooses at run
time. A compiler flag, though, leaves its mark all over.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import islice, takewhile
from typing import NamedTuple

from iced_x86 import Code as Opcode
from iced_x86 import CpuidFeature, Decoder, FlowControl, Instruction, Mnemonic, Register

from tfcfg.verify.images import Elf, Image


def decoded(library: Image, address: int, size: int) -> list[Instruction]:
    return list(Decoder(64, library.read(address, size), ip=address))


def returned_constant(library: Image, name: bytes) -> int | None:
    """The number or address that an exported function returns, if it does nothing else."""
    if library.arch != "x86_64" or (address := library.exported(name)) is None:
        return None
    result = None
    for each in islice(decoded(library, address, 32), 8):
        if each.mnemonic == Mnemonic.RET:
            return result
        if each.flow_control != FlowControl.NEXT:
            return None
        if each.op0_register in (Register.AL, Register.EAX, Register.RAX):
            result = _loaded_constant(each)
    return None


def _loaded_constant(instruction: Instruction) -> int | None:
    if instruction.mnemonic == Mnemonic.LEA and instruction.is_ip_rel_memory_operand:
        return instruction.ip_rel_memory_address
    if instruction.code in (Opcode.MOV_R32_IMM32, Opcode.MOV_R8_IMM8):
        return instruction.immediate(1)
    is_one_register = instruction.op0_register == instruction.op1_register
    return 0 if instruction.mnemonic == Mnemonic.XOR and is_one_register else None


_GUARD_SYMBOL = b"_GLOBAL__sub_I_cpu_feature_guard.cc"
_GUARD_BYTES = 16384
_GUARD_DEPTH = 2
_MOST_CALLEES = 16
_WRAPPER_BYTES = 128
_LEAVES_FUNCTION = (Mnemonic.RET, Mnemonic.JMP)
_MOV_EDI_2 = b"\xbf\x02\0\0\0"

# The members of TensorFlow's CPUFeature (platform/cpu_info.h) that cpu_feature_guard.cc tests.
GUARDED = {
    1: "SSE", 2: "SSE2", 3: "SSE3", 5: "SSE4.1", 6: "SSE4.2", 12: "AVX", 14: "AVX2", 15: "FMA",
    27: "AVX512F", 38: "AVX512_VNNI", 39: "AVX512_BF16", 40: "AVX_VNNI", 41: "AMX_TILE",
    42: "AMX_INT8", 43: "AMX_BF16", 44: "AVX512_FP16", 45: "AMX_FP16", 46: "AVX_NE_CONVERT",
    47: "AVX_VNNI_INT8",
}  # fmt: skip


class Guard(NamedTuple):
    """The features that TensorFlow checks for when it is loaded."""

    features: tuple[str, ...]
    address: int


def find_guard(library: Elf) -> Guard | None:
    if symbol := library.local(_GUARD_SYMBOL):
        address, size = symbol
        return _guard_below(library, address, min(size, _GUARD_BYTES), _GUARD_DEPTH)
    functions = set(library.initialisers())
    for _ in range(_GUARD_DEPTH):  # A short function may only pass on to the one that matters.
        for address in list(functions):
            code = decoded(library, address, _WRAPPER_BYTES)
            ends = (n for n, each in enumerate(code, 1) if each.mnemonic in _LEAVES_FUNCTION)
            functions.update(_callees(code[: next(ends, 0)]))
    guards = (_guard_at(library, address) for address in sorted(functions))
    return max(filter(None, guards), key=lambda guard: len(guard.features), default=None)


def _guard_below(library: Elf, address: int, size: int, depth: int) -> Guard | None:
    """The guard in this function, or in one that it passes on to."""
    code = decoded(library, address, size)
    if numbers := _feature_numbers(code):
        return _guard(numbers, address)
    guards = (
        _guard_below(library, callee, _size_at(library, callee), depth - 1)
        for callee in (_callees(code) if depth else ())
    )
    return next(filter(None, guards), None)


def _callees(code: list[Instruction]) -> list[int]:
    """An unoptimised build calls the guard's constructor, and GCC 14 jumps to it."""
    leaving = (each for each in code if each.is_call_near or each.is_jmp_short_or_near)
    targets = (each.near_branch_target for each in leaving)
    return [target for target in targets if not code[0].ip <= target <= code[-1].ip][:_MOST_CALLEES]


def _guard_at(library: Elf, address: int) -> Guard | None:
    """The guard, if this initialiser of a stripped library is it."""
    size = _size_at(library, address)
    if _MOV_EDI_2 not in library.read(address, size):
        return None
    code = decoded(library, address, size)
    numbers = _feature_numbers(code)
    # Other initialisers count 1, 2, 3 too. The guard skips 4, and names what it tests.
    if numbers and (numbers[:5] == [1, 2, 3, 5, 6] or _names_sse2(library, code)):
        return _guard(numbers, address)
    return None


def _size_at(library: Elf, address: int) -> int:
    starts = library.function_starts
    index = bisect_left(starts, address)
    known = index < len(starts) and starts[index] == address
    return min(library.function_size(index), _GUARD_BYTES) if known else 0


def _feature_numbers(code: list[Instruction]) -> list[int]:
    """The first arguments of the function that is called with 1 (SSE), then with 2 (SSE2)."""
    calls = defaultdict(list)
    argument = None
    for each in code:
        if each.mnemonic in (Mnemonic.CALL, Mnemonic.JMP):  # the last call may be a jump
            if argument is not None:
                calls[each.near_branch_target or each.memory_displacement].append(argument)
            argument = None
        elif each.op0_register in (Register.EDI, Register.RDI):
            argument = each.immediate32 if each.code == Opcode.MOV_R32_IMM32 else None
    return next((numbers for numbers in calls.values() if numbers[:2] == [1, 2]), [])


def _names_sse2(library: Elf, code: list[Instruction]) -> bool:
    """Short strings are either referred to, or built from immediate operands."""
    return any(
        library.read(each.ip_rel_memory_address, 4) == b"SSE2"
        if each.is_ip_rel_memory_operand
        else each.immediate32.to_bytes(4, "little") == b"SSE2"
        for each in code
    )


def _guard(numbers: list[int], address: int) -> Guard:
    known = [GUARDED[number] for number in dict.fromkeys(numbers) if number in GUARDED]
    return Guard(tuple(known), address)


_SAMPLE_SIZE = 3000
_FUNCTION_BYTES = 2048
# The functions of other libraries that tell what the CPU has.
_ASKS_CPU = re.compile(rb"(?i)cpu_?(feature|id|info|model)|getauxval|ProcessorFeature|sysctl")

# What compilers emit for ordinary code once a flag allows it.
_EMITTED = """SSE SSE3 SSSE3 SSE4.1 SSE4.2 POPCNT AVX F16C AVX2 FMA BMI1 BMI2 LZCNT MOVBE
    AVX512F AVX512VL AVX512BW AVX512DQ"""
_SAMPLED = {getattr(CpuidFeature, name.replace(".", "_")): name for name in _EMITTED.split()}

# In published wheels, kernels chosen at run time make up at most 0.5% of a sample. A flag shows
# in 1% or more (BMI2, AVX512BW), and AVX in at least 18%.
_COMMON = 0.01
_PERVASIVE = 0.1
_FEWEST_FUNCTIONS = 3
_PREREQUISITES = {
    **dict.fromkeys(("F16C", "AVX2", "FMA", "AVX512F"), "AVX"),
    **dict.fromkeys(("AVX512VL", "AVX512BW", "AVX512DQ"), "AVX512F"),
}


class Sample(NamedTuple):
    """How many of `size` evenly spaced functions use each feature."""

    size: int
    uses: Counter[str]
    may_choose: bool = True
    """False for an op that never asks what the CPU has, and so needs all that it uses."""


def sample_functions(library: Image, *, is_lite: bool, is_op: bool) -> Sample:
    starts = library.function_starts
    steps, size = min(_SAMPLE_SIZE, len(starts)), 0
    uses: Counter[str] = Counter()
    is_whole_op = is_op and steps == len(starts)
    may_choose = not is_whole_op or bool(_ASKS_CPU.search(library.content(library.names)))
    for index in (step * len(starts) // steps for step in range(steps)):
        code = library.read(starts[index], min(library.function_size(index), _FUNCTION_BYTES))
        # What follows an invalid instruction is data, or was cut short.
        kinds = {each.code: each for each in takewhile(bool, Decoder(64, code))}
        # Lite holds hundreds of XNNPACK's kernels. They are chosen at run time, and call nothing.
        if is_lite and not any(each.mnemonic == Mnemonic.CALL for each in kinds.values()):
            continue
        size += 1
        may_choose = may_choose or Opcode.CPUID in kinds
        uses.update({feature for each in kinds.values() for feature in _features_of(each)})
    return Sample(size, uses, may_choose)


def required_features(guard: Guard | None, sample: Sample) -> set[str]:
    """What the guard lists, and what too many functions use for it to be chosen at run time."""
    required = {"SSE", "SSE2", *(guard.features if guard else ())}
    if not sample.may_choose:
        return required | set(+sample.uses)
    # With AVX on, a compiler gives up SSE's encodings. That shows even in unoptimised code.
    if guard is None and sample.uses["AVX"] > max(_FEWEST_FUNCTIONS, 4 * sample.uses["SSE"]):
        required.add("AVX")
    for feature in _SAMPLED.values():
        doubtful = (
            feature == "AVX"
            or _PREREQUISITES.get(feature, "SSE2") not in required
            or (guard is not None and feature in GUARDED.values())
        )
        share = _PERVASIVE if doubtful else _COMMON
        if sample.uses[feature] >= max(_FEWEST_FUNCTIONS, share * sample.size):
            required.add(feature)
    return required


def _features_of(instruction: Instruction) -> list[str]:
    # Compilers emit TZCNT for any CPU, since older ones run it as BSF.
    if instruction.mnemonic == Mnemonic.TZCNT:
        return []
    return [_SAMPLED[feature] for feature in instruction.cpuid_features() if feature in _SAMPLED]
