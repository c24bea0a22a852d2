"""A kernel's PTX as C, so that the very instructions that a GPU would get can run on the CPU.

It knows the instructions that our kernels need. A new one raises, and takes a line in `_RESULTS`.
"""

import re
from collections import defaultdict
from itertools import count

# By opcode: the result from the sources a, b, c and d, of the type T with W bits.
_RESULTS = {
    "mov": "{a}",
    "cvta": "{a}",
    "add": "{a} + {b}",
    "sub": "{a} - {b}",
    "neg": "-{a}",
    "abs": "{a} < 0 ? -{a} : {a}",
    "mul": "{a} * {b}",
    "mul.lo": "(u64){a} * (u64){b}",
    "mul.wide": "(u64){a} * (u64){b}",
    "mul.hi": "(unsigned __int128){a} * (unsigned __int128){b} >> {W}",
    "mad.lo": "(u64){a} * (u64){b} + (u64){c}",
    "fma": "fma({a}, {b}, {c})",
    "rcp": "1 / {a}",
    "div": "{a} / {b}",
    "rem": "{a} % {b}",
    "min": "{a} < {b} ? {a} : {b}",
    "max": "{a} > {b} ? {a} : {b}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "not": "~{a}",
    # Unlike x86, a GPU shifts everything out where the amount exceeds the width.
    "shl": "{amount} < {W} ? (u64){a} << {amount} : 0",
    "shr": "{amount} < {W} ? {a} >> {amount} : -({a} < 0)",
    "popc": "__builtin_popcountll({a})",
    "clz": "{a} ? __builtin_clzll({a}) - (64 - {W}) : {W}",
    "bfi": "{b} & ~(low_bits({d}) << {c}) | ({a} & low_bits({d})) << {c}",
    "selp": "{last} ? {a} : {b}",
    "setp.eq": "{a} == {b}",
    "setp.ne": "{a} != {b}",
    "setp.lt": "{a} < {b}",
    "setp.le": "{a} <= {b}",
    "setp.gt": "{a} > {b}",
    "setp.ge": "{a} >= {b}",
    # Of floats: these hold for a NaN too.
    "setp.neu": "{a} != {b}",
    "setp.ltu": "!({a} >= {b})",
    "setp.leu": "!({a} > {b})",
    "setp.gtu": "!({a} <= {b})",
    "setp.geu": "!({a} < {b})",
}
_ROUNDINGS = {"rni": "rint", "rzi": "trunc"}
_ATOMICS = {"add": "old + {b}", "min": "old < {b} ? old : {b}"}
_SPECIAL = {
    "%tid.x": "thread",
    "%ntid.x": "block_size",
    "%ctaid.x": "block",
    "%dynamic_smem_size": "shared_size",
}
_DATA = re.compile(r"^\.(?:const|global) \.align (\d+) \.b8 ([\w$]+)\[(\d+)\]( = \{.*\})?;", re.M)


def parameter_count(ptx):
    return re.search(r"\.entry [^(]*\([^)]*\)", ptx)[0].count(".param ")


def as_c(ptx):
    (body,) = re.findall(r"^\{$(.*)^\}$", re.sub(r"//.*", "", ptx), re.M | re.S)
    kernel, data = _Kernel(), _DATA.findall(ptx)
    lines = [line.strip().rstrip(";") for line in body.splitlines()]
    statements = [kernel.statement(line) for line in lines if line and line[0] not in ".{}"]
    local = re.search(r"__local_depot\d+\[(\d+)\]", body)
    constants = " || ".join(f"within(a, size, {name}, {size})" for _, name, size, _ in data)
    resumes = (f"if (t->barrier == {n}) goto barrier{n};" for n in range(1, kernel.barriers + 1))
    return "\n".join(
        [
            f"#define LOCAL_SIZE {local[1] if local else 0}",
            f"#define REGISTERS {len(kernel.registers)}",
            '#include "machine.h"',
            *(
                f"static const u8 {name}[{size}] __attribute__((aligned({align}))){content};"
                for align, name, size, content in data
            ),
            f"static int is_constant(u64 a, u64 size) {{ return {constants or 0}; }}",
            "static int resume(Thread *t, u64 thread) { u64 *r = t->registers;",
            *resumes,
            *statements,
            "}",
        ]
    )


class _Kernel:
    def __init__(self):
        self.registers, self.barriers = defaultdict(count().__next__), 0

    def statement(self, line):
        if line.endswith(":"):
            return f"{line};"
        if guarded := re.fullmatch(r"@(!?)(\S+)\s+(.*)", line):
            negation, predicate, rest = guarded.groups()
            return f"if ({negation}{self.read(predicate, 'pred')}) {{ {self.statement(rest)} }}"
        opcode, _, operands = line.replace("\t", " ").partition(" ")
        name, *parts = opcode.split(".")
        operands = re.findall(r"\{.*?\}|[^\s,]+", operands)
        if name == "ret":
            return "return EXITED;"
        if name == "bra":
            return f"goto {operands[0]};"
        if name == "bar":
            self.barriers += 1
            return f"return {self.barriers}; barrier{self.barriers}:;"
        if name in ("ld", "st", "atom"):
            return self.access(name, parts, operands)
        if name == "cvt":
            rounding, source = _ROUNDINGS.get(parts[0], ""), self.read(operands[1], parts[-1])
            return self.write(operands[0], parts[-2], f"{rounding}({source})")
        if name == "mov" and "{" in line:
            return self.repack(int(parts[-1][1:]), *operands)
        return self.compute(name, parts, operands)

    def compute(self, name, parts, operands):
        result, kind = _RESULTS.get(f"{name}.{parts[0]}") or _RESULTS.get(name), parts[-1]
        if not result:
            raise NotImplementedError(f"the emulator lacks {name}.{'.'.join(parts)}")
        target, *sources = operands
        values = dict(zip("abcd", (self.read(source, kind) for source in sources), strict=False))
        last = {"amount": self.read(sources[-1], "u32"), "last": self.read(sources[-1], "pred")}
        kind_out = "pred" if name == "setp" else "u64" if "wide" in parts else kind
        return self.write(target, kind_out, result.format(**values, **last, W=kind[1:]))

    def access(self, name, parts, operands):
        place, values = operands[:2] if name == "st" else operands[1::-1]
        values, kind = _items(values), parts[-1]
        item = kind.replace("f", "u")  # as bits
        if parts[0] == "param":
            return self.write(values[0], item, f"parameters[{place.rpartition('_')[2][:-1]}]")
        space = parts[0] if parts[0] in ("global", "shared", "local", "const") else "generic"
        base, _, offset = place[1:-1].partition("+")
        size = len(values) * int(kind[1:]) // 8
        code = f"{item} *p = in_{space}({self.read(base, 'u64')} + {offset or 0}, {size});"
        for lane, value in enumerate(values):
            if name == "st":
                code += f"p[{lane}] = {self.read(value, item)};"
            else:
                code += self.write(value, item, f"p[{lane}]")
        if name == "atom":
            new = _ATOMICS[parts[-2]].format(b=self.read(operands[2], kind))
            code += f"{item} old = *p; *p = {new};"
        return f"{{ {code} }}"

    def repack(self, bits, target, source):
        targets, sources = _items(target), _items(source)
        size, new_size = bits // len(sources), bits // len(targets)
        word = " | ".join(
            f"(u64){self.read(each, f'u{size}')} << {n * size}" for n, each in enumerate(sources)
        )
        return "".join(
            self.write(each, f"u{new_size}", f"({word}) >> {n * new_size}")
            for n, each in enumerate(targets)
        )

    def read(self, operand, kind):
        if operand in _SPECIAL:
            bits = _SPECIAL[operand]
        elif operand.startswith("%"):
            bits = f"r[{self.registers[operand]}]"
        elif operand.startswith(("0d", "0f")):
            bits = f"0x{operand[2:]}ull"
        elif re.match(r"-?\d", operand):
            bits = f"{int(operand, 0) % 2**64}ull"
        elif operand.startswith("__local_depot"):
            bits = "(u64)t->local"
        else:
            bits = "(u64)shared" if "smem" in operand else f"(u64){operand}"
        if kind == "pred":
            return f"({bits} & 1)"
        return f"as_{kind}({bits})" if kind[0] == "f" else f"(({kind}){bits})"

    def write(self, register, kind, value):
        convert = f"of_{kind}" if kind[0] == "f" else f"({kind})"
        return f"r[{self.registers[register]}] = {convert}({value});"


def _items(operand):
    return operand.strip("{}").replace(",", " ").split()
