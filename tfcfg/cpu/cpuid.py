"""Print this x86-64 processor's CPUID as /proc/cpuinfo would.

Windows has no such file, and its own API does not report FMA. This runs as a program of its own,
so a system that forbids generated code stops only it. Bits: Intel's manual, volume 2, CPUID.
"""

import ctypes
import mmap
import struct
import sys
from collections.abc import Callable

_EAX, _EBX, _ECX, _EDX = range(4)

# By leaf, subleaf and register.
_BITS = {
    (1, 0, _EDX): "sse2=26",
    (1, 0, _ECX): "pni=0 pclmulqdq=1 ssse3=9 fma=12 cx16=13 sse4_1=19 sse4_2=20 movbe=22 "
    "popcnt=23 aes=25 avx=28 f16c=29",
    (7, 0, _EBX): "bmi1=3 avx2=5 bmi2=8 avx512f=16 avx512dq=17 adx=19 avx512ifma=21 avx512cd=28 "
    "sha_ni=29 avx512bw=30 avx512vl=31",
    (7, 0, _ECX): "avx512vbmi=1 avx512_vbmi2=6 gfni=8 vaes=9 vpclmulqdq=10 avx512_vnni=11 "
    "avx512_bitalg=12 avx512_vpopcntdq=14",
    (7, 0, _EDX): "amx_bf16=22 avx512_fp16=23 amx_tile=24 amx_int8=25",
    (7, 1, _EAX): "avx_vnni=4 avx512_bf16=5",
    (0x8000_0001, 0, _ECX): "lahf_lm=0 abm=5 sse4a=6 3dnowprefetch=8 xop=11 fma4=16 tbm=21",
}
_OSXSAVE = 1 << 27
# The system must save a feature's registers, which XCR0 shows. By how the feature's name starts.
_SAVED_STATE = {
    ("avx", "fma", "f16c", "xop", "vaes", "vpclmulqdq"): 0x6,
    ("avx512",): 0xE0,
    ("amx",): 0x6_0000,
}

# push rbx; mov r8, rcx; mov eax, [r8]; mov ecx, [r8+8]
_LOAD = bytes.fromhex("53 4989c8 418b00 418b4808")
# mov [r8], eax; mov [r8+4], ebx; mov [r8+8], ecx; mov [r8+12], edx; pop rbx; ret
_STORE = bytes.fromhex("418900 41895804 41894808 4189500c 5b c3")
_CPUID = bytes.fromhex("0fa2")
_XGETBV = bytes.fromhex("0f01d0")


def _executable_memory(length: int) -> int:
    size = ctypes.c_size_t(length)
    if sys.platform == "win32":
        allocate = ctypes.windll.kernel32.VirtualAlloc
        commit_and_reserve, execute_and_write = 0x3000, 0x40
        arguments = [size, commit_and_reserve, execute_and_write]
    else:
        allocate = ctypes.CDLL(None).mmap
        access = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        arguments = [size, access, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, ctypes.c_long(0)]
    allocate.restype = ctypes.c_void_p
    return int(allocate(None, *arguments))


def _instruction(opcode: bytes) -> Callable[[int, int], list[int]]:
    """A function from EAX and ECX to the four registers after this instruction."""
    code = _LOAD + opcode + _STORE
    address = _executable_memory(len(code))
    ctypes.memmove(address, code, len(code))
    function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)(address)

    def execute(eax: int, ecx: int) -> list[int]:
        registers = (ctypes.c_uint32 * 4)(eax, 0, ecx, 0)
        # RCX is the first argument on Windows and the fourth elsewhere.
        function(registers, None, None, registers)
        return list(registers)

    return execute


def describe() -> str:
    execute = _instruction(_CPUID)

    def cpuid(leaf: int, subleaf: int = 0) -> list[int]:
        # Past its last leaf, an Intel processor repeats that one.
        last = execute(leaf & 0x8000_0000, 0)[_EAX]
        return execute(leaf, subleaf) if leaf <= last else [0] * 4

    saved = _instruction(_XGETBV)(0, 0)[_EAX] if cpuid(1)[_ECX] & _OSXSAVE else 0
    unsaved = tuple(
        start for starts, mask in _SAVED_STATE.items() if saved & mask != mask for start in starts
    )
    flags = [
        name
        for (leaf, subleaf, register), bits in _BITS.items()
        for name, bit in (pair.split("=") for pair in bits.split())
        if cpuid(leaf, subleaf)[register] >> int(bit) & 1 and not name.startswith(unsaved)
    ]
    signature = cpuid(1)[_EAX]
    return (
        f"vendor_id: {_text([cpuid(0)[register] for register in (_EBX, _EDX, _ECX)])}\n"
        f"cpu family: {(signature >> 8 & 0xF) + (signature >> 20 & 0xFF)}\n"
        f"model: {signature >> 4 & 0xF | signature >> 12 & 0xF0}\n"
        f"model name: {_text([word for n in (2, 3, 4) for word in cpuid(0x8000_0000 + n)])}\n"
        f"flags: {' '.join(flags)}\n"
    )


def _text(registers: list[int]) -> str:
    return struct.pack(f"<{len(registers)}I", *registers).decode("ascii", "ignore").strip("\0 ")


if __name__ == "__main__":
    sys.stdout.write(describe())
