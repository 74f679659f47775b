"""`lanesmith run`: how values get in and out."""

import ast
import struct

import pytest

from support import (
    EXAMPLES,
    lanesmith,
    lanesmith_json,
)

SCALE = (EXAMPLES / "scale-cast.vmi.pto", "--arg", "scale=2", "--arg", "count=6")
DOUBLED = struct.pack("<6e", 2, 4, 6, 8, 10, 12)

# Each block copies the 32 bytes at the start of UB to its own place in GM.
BLOCKS = """
func.func @blocks(%out: !pto.ptr<ui8, gm>) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c32 = arith.constant 32 : i64
  %block = pto.get_block_idx
  %bytes = arith.muli %block, %c32 : i64
  %offset = arith.index_cast %bytes : i64 to index
  %to = pto.addptr %out, %offset : !pto.ptr<ui8, gm> -> !pto.ptr<ui8, gm>
  %from = pto.castptr %c0 : i64 -> !pto.ptr<ui8, ub>
  pto.mte_ub_gm %from, %to, %c32 nburst(%c1, %c32, %c32)
    : !pto.ptr<ui8, ub>, !pto.ptr<ui8, gm>, i64, i64, i64, i64
  return
}
"""

REGISTERS = """
func.func @registers(%x: !pto.vreg<64xi32>, %m: !pto.mask<b32>, %k: i32) -> (!pto.vreg<64xi32>, i32) {
  %y = pto.vadds %x, %k, %m : !pto.vreg<64xi32>, i32, !pto.mask<b32> -> !pto.vreg<64xi32>
  return %y, %k : !pto.vreg<64xi32>, i32
}
"""


def npy(data, descr="<f4", shape=(6,), fortran_order=False, version=1):
    header = repr({"descr": descr, "fortran_order": fortran_order, "shape": shape}).encode() + b"\n"
    length = len(header).to_bytes(2 * min(version, 2), "little")
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + data


def read_npy(path):
    data = path.read_bytes()
    start = 10 + int.from_bytes(data[8:10], "little")
    assert data[:8] == b"\x93NUMPY\x01\x00" and start % 64 == 0
    return ast.literal_eval(data[10:start].decode()), data[start:]


@pytest.mark.parametrize(
    "contents",
    [
        struct.pack("<6f", 1, 2, 3, 4, 5, 6),
        npy(struct.pack("<6f", 1, 2, 3, 4, 5, 6)),
        npy(struct.pack("<6f", 1, 2, 3, 4, 5, 6), "|u1", (24,), version=2),
        npy(struct.pack(">6f", 1, 2, 3, 4, 5, 6), ">f4"),
        npy(struct.pack("<6f", 1, 4, 2, 5, 3, 6), shape=(2, 3), fortran_order=True),
    ],
    ids=["raw", "npy", "bytes", "big-endian", "column-major"],
)
def test_a_buffer_is_read_from_a_file(tmp_path, contents):
    (tmp_path / "in").write_bytes(contents)
    lanesmith("run", *SCALE, "--arg", "in=@in", "--save", "2=out.bin", cwd=tmp_path)
    assert (tmp_path / "out.bin").read_bytes() == DOUBLED


def test_a_saved_array_has_the_type_of_its_buffer_and_the_shape_it_came_with(tmp_path):
    arguments = ("run", *SCALE, "--arg", "in=[1,2,3,4,5,6]", "--save", "out=y.npy")
    lanesmith(*arguments, cwd=tmp_path)
    assert read_npy(tmp_path / "y.npy") == ({"descr": "<f2", "fortran_order": False, "shape": (6,)}, DOUBLED)
    (tmp_path / "y.npy").write_bytes(npy(bytes(12), "<f2", (2, 3)))
    lanesmith(*arguments, "--arg", "out=@y.npy", cwd=tmp_path)
    assert read_npy(tmp_path / "y.npy") == (
        {"descr": "<f2", "fortran_order": False, "shape": (2, 3)},
        DOUBLED,
    )


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (npy(bytes(48), "<f8"), "the array holds float64, but argument in holds f32"),
        (npy(bytes(24), "<i4"), "the array holds int32"),
        (npy(bytes(23)), "23 bytes of data do not make a float32 array of shape (6)"),
        (npy(bytes(24), shape=(2**62, 4, 6)), "do not make"),
        (npy(bytes(24), "|O"), "unsupported"),
        (npy(bytes(24), [("a", "<f4")]), "records"),
        (npy(bytes(24), shape=(-6,)), "no valid 'shape'"),
        (npy(b"")[:20], "ends inside"),
        (b"", "not a .npy file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_array_is_refused(tmp_path, contents, message):
    (tmp_path / "x.npy").write_bytes(contents)
    error = lanesmith("run", *SCALE, "--arg", "in=@x.npy", expect=2, cwd=tmp_path).stderr
    assert error.startswith("x.npy: error: ") and message in error


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("x.npz", b"PK\x03\x04" + bytes(26) + b"x.npy" + npy(bytes(24)), ".npz archive"),
        ("x.npy", b"PK\x03\x04" + bytes(26) + b"x.npy" + npy(bytes(24)), ".npz archive"),
        ("x.pt", b"PK\x03\x04" + bytes(26) + b"x/data.pkl", "torch.save"),
        ("x.csv", "1,2,3".encode("utf-16"), "CSV"),
        ("x.txt", b"1.0e+00\r\n-2.5e+00\r\n", "CSV"),
        ("x", b"\xef\xbb\xbfleft,right\n1,2\n", "CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_or_a_table_is_not_taken_for_raw_bytes(tmp_path, name, contents, message):
    (tmp_path / name).write_bytes(contents)
    for option in (f"--arg=in=@{name}", f"--ub={name}"):
        assert message in lanesmith("run", *SCALE, option, expect=2, cwd=tmp_path).stderr


def test_a_bin_file_may_look_like_text(tmp_path):
    (tmp_path / "x.bin").write_bytes(b"1,2,3,4\n")
    lanesmith("run", *SCALE, "--arg=in=@x.bin", cwd=tmp_path)


@pytest.mark.parametrize(
    ("descr", "element", "exit_code", "message"),
    [
        ("<V2", "bf16", 0, ""),
        ("<i2", "bf16", 0, ""),
        ("<f1", "f8E5M2", 0, ""),
        ("<V1", "f8E4M3FN", 0, "it is read as f8E4M3FN"),
        ("<V2", "f16", 2, "holds bfloat16"),
        ("<f2", "bf16", 2, "convert it to bf16, and save the bits as uint16"),
        ("<f1", "f8E4M3FN", 2, "holds float8_e5m2"),
        ("<V1", "f8E5M2", 2, "holds float8_e4m3fn"),
        ("<V1", "f32", 2, "holds float8_e4m3fn"),
    ],
)
def test_one_small_float_is_not_taken_for_another(tmp_path, descr, element, exit_code, message):
    (tmp_path / "x.npy").write_bytes(npy(bytes(8 * int(descr[-1])), descr, (8,)))
    kernel = f"func.func @f(%in: !pto.ptr<{element}, ub>) {{ return }}"
    error = lanesmith("run", "-", "--arg=in=@x.npy", input=kernel, expect=exit_code, cwd=tmp_path).stderr
    assert message in error and bool(error) == bool(message)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--arg m=[1]", "add --arg k=VALUE"),
        ("--arg k=0..5", "add --arg k=VALUE"),
        ("--arg k=5..0", "empty"),
        ("--arg k=4294967296", "not a value of type i32"),
        ("--arg k=1 --arg 2=1", "gives k more than once"),
        ("--arg k=@x.bin", "takes a value"),
        ("--arg k", "takes ARG="),
        ("--arg 3=1", "no argument '3'; it takes (x, m, k)"),
        ("--arg x=1", "takes @FILE or [VALUE,...]"),
        (f"--arg x=[{'1,' * 65}]", "holds at most 256"),
        ("--arg k=1 --save result2=y.bin", "no argument 'result2'"),
    ],
)
def test_a_bad_argument_is_refused(options, message):
    assert message in lanesmith("run", "-", *options.split(), input=REGISTERS, expect=2).stderr


def test_registers_go_in_and_come_out(tmp_path):
    options = ("--arg=x=[1,2,3]", "--arg=%m=[1,0,0,0,0,0,0,0,1]", "--arg=k=-5", "--save=result0=y")
    vector, scalar = lanesmith_json("run", "-", *options, input=REGISTERS, cwd=tmp_path)["outputs"]
    assert vector["values"] == ["-4", "0", "-2"] + ["0"] * 61
    assert scalar["values"] == ["-5"]
    assert (tmp_path / "y").read_bytes() == struct.pack("<3i", -4, 0, -2).ljust(256, b"\0")


def test_blocks_run_in_turn_and_a_short_buffer_is_a_fault_unless_lenient(tmp_path):
    (tmp_path / "ub").write_bytes(bytes(range(32)))
    (tmp_path / "short").write_bytes(bytes(80))
    arguments = ("run", "-", "--blocks", 3, "--ub", "ub", "--arg", "out=@short", "--save", "out=saved")
    assert lanesmith_json(*arguments, input=BLOCKS, cwd=tmp_path, expect=1)["status"] == "fault"
    assert not (tmp_path / "saved").exists()
    lanesmith(*arguments, "--lenient", input=BLOCKS, cwd=tmp_path)
    assert (tmp_path / "saved").read_bytes() == (bytes(range(32)) * 3)[:80]
