"""The names of ops in the source. A name is a string, so a misspelt one compiles and never matches."""

import re

from support import ROOT

DIALECTS = "pto|ave|hivm|hfusion|affine|arith|builtin|cf|func|llvm|math|memref|scf|vector"
NAME = re.compile(rf"\b(?:{DIALECTS})\.[\w.]*\w")
SOURCES = [path for path in sorted(ROOT.glob("src/**/*.[ch]*")) if "include" not in path.parts]


def matches(pattern):
    return {(path.name, found) for path in SOURCES for found in re.findall(pattern, path.read_text())}


def test_each_name_that_an_op_is_compared_with_is_that_of_an_op():
    tables = "".join(path.read_text() for path in ROOT.glob("src/ir/syntax/*.ops"))
    by_hand = {"cf.assert", "scf.for", "scf.if", "scf.while", "func.call", "vector.mask"}
    scopes = {"pto.vecscope", "pto.strict_vecscope", "pto.section.vector"}
    known = set(NAME.findall(tables)) | by_hand | scopes
    compared = matches(rf'(?:[!=]= |isNamed\()"((?:{DIALECTS})\.[\w.]*)"')
    attributes = {"hivm.vector_function"}
    assert len(compared) > 50
    assert {each for each in compared if each[1] not in known | attributes} == set()


def test_no_op_is_classified_by_a_part_of_its_name():
    found = matches(rf'name(?:\(\))?(?:\.(?:starts_with|ends_with|find)\(|, )"(?:{DIALECTS})\.[\w.]*"\)')
    assert found == set()
