"""Chooses the stages of a kernel, and puts between them what orders their accesses."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from differential.language import Block, Statement, op, scope
from differential.stages import Stage, Stages, flag, locked

# Each kind of kernel draws its stages from one of these lists.
KINDS: list[list[Callable[[Stages], Stage]]] = [
    [Stages.elementwise, Stages.elementwise, Stages.lone_store, Stages.accumulate],
    [Stages.elementwise, Stages.accumulate],
    [Stages.nest, Stages.nest, Stages.nest, Stages.lone_store],
    [Stages.nest],
    [Stages.stream, Stages.stream, Stages.lone_store, Stages.elementwise],
    [Stages.gather, Stages.scatter, Stages.indexed_twice, Stages.lone_store],
    [Stages.sentinel, Stages.sentinel, Stages.overwrite, Stages.gather, Stages.elementwise],
    [Stages.copy_in, Stages.copy_out, Stages.lone_store, Stages.scalar],
    [Stages.copy_in, Stages.copy_out, Stages.elementwise, Stages.gather, Stages.tiles],
    [Stages.tiles, Stages.copy_out, Stages.copy_out],
]


def barriers(earlier: list[Stage], later: Stage, style: Random) -> Block:
    kinds = {"VST_VLD" for each in earlier if each.writes & later.reads}
    kinds |= {"VLD_VST" for each in earlier if each.reads & later.writes}
    kinds |= {"VST_VST" for each in earlier if each.writes & later.writes}
    if len(kinds) > 1 and style.random() < 0.5:
        kinds = {"VV_ALL"}
    return tuple(op(f"mem_bar {kind}") for kind in sorted(kinds))


def hand_over(source: str, sink: str, style: Random) -> Block:
    way = style.random()
    if source == sink or way < 0.15:
        return (op(f"barrier {source if source == sink else 'ALL'}"),)
    if way < 0.35 and "S" not in (source, sink):
        return *locked(f"{source} 0"), *locked(f"{sink} 0")
    return flag(source, sink, style.randrange(2))


def conflict(a: Stage, b: Stage) -> bool:
    return bool(a.writes & (b.reads | b.writes) or a.reads & b.writes)


def ending(stages: list[Stage], shape: Random) -> Block:
    """What the caller gets: transfers that have arrived, a flag to wait for, or a mode that stays on."""
    code: list[Statement] = []
    for pipe in sorted({stage.pipe for stage in stages} & {"MTE2", "MTE3"}):
        announce, wait = flag(pipe, "V", 7)
        code += shape.choice([[announce, wait], [announce, wait], [announce], [op("barrier ALL")], []])
    if code and shape.random() < 0.15:
        code += [op("atomic max"), op("atomic s32")]
    return tuple(code)


def assemble(shape: Random, style: Random) -> tuple[Block, set[str]]:
    """A kernel's body and its scratch buffers. Equal states of `shape` give the same computation."""
    maker, kind = Stages(shape, style), shape.choice(KINDS)
    stages = [shape.choice(kind)(maker) for _ in range(shape.choice([1, 2, 2, 3]))]
    code: list[Statement] = []
    together: list[Stage] = []  # The stages of the open vector scope.
    for position, stage in enumerate(stages):
        pipes = {each.pipe for each in stages[:position] if conflict(each, stage)} - (
            {"V", "S"} & {stage.pipe}
        )
        for pipe in sorted(pipes):
            code += hand_over(pipe, stage.pipe, style)
        if stage.pipe != "V":
            code += stage.code
        elif together and code[-1].name == "scope" and style.random() < 0.85:
            code[-1] = replace(code[-1], body=code[-1].body + barriers(together, stage, style) + stage.code)
        else:
            code.append(scope(op("all", "mall"), *stage.code))
            together = []
        together = [*together, stage] if stage.pipe == "V" else []
    if shape.random() < 0.1 and [each.name for each in code] == ["scope"]:
        code = list(code[0].body)  # VPTO's compiler infers the scope.
    return (*maker.prologue, *code, *ending(stages, shape)), maker.scratch
