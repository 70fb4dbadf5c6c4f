"""Files that are damaged or far too large are refused with the cause, in bounded memory."""

import gzip
import resource

import pytest

MEGABYTE = 1 << 20
TABLE = b"x,radius\n" + b"".join(b"%d,0.25\n" % row for row in range(1000))


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def bomb(start, filler):
    """Four gigabytes in four megabytes."""
    return gzip.compress(start) + gzip.compress(filler * (MEGABYTE // len(filler))) * 4096


HOSTILE = {
    "data header": (lambda: b"title\n1500000000 atoms\n1 atom types\n", "would not fit in memory"),
    "dump header": (lambda: b"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n9000000\n", "would not fit in memory"),
    "xyz header": (lambda: b"9000000000000\nProperties=pos:R:3\n", "would not fit in memory"),
    "false header": (lambda: b"4000000\n\nH 0 0 0\n", "fewer rows"),
    "bomb of zeros": (lambda: bomb(b"", b"\0"), "not a text file"),
    "bomb of one line": (lambda: bomb(b"x\n", b"1"), "longer than the limit"),
    "bomb of blank lines": (lambda: bomb(b"x\n", b"\n"), "unpacks to over"),
    "bomb of rows": (lambda: bomb(b"x,y,z\n", b"1,2,3\n"), "unpacks to over"),
    "cut gzip": (lambda: gzip.compress(TABLE)[:-4], "cut short"),
    "damaged gzip": (lambda: gzip.compress(TABLE)[:-8] + bytes(8), "damaged"),
    "workbook": (lambda: b"PK\3\4\x14\0\6\0", "a spreadsheet as CSV"),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_is_refused(carom, case):
    make, cause = HOSTILE[case]
    (carom.folder / "bodies").write_bytes(make())
    done = carom("check", carom.scene("bodies: [{file: bodies, radius: 0}]"), status=2, preexec_fn=cap)
    assert cause in done.stderr
    assert "bodies:" in done.stderr


def test_a_missing_file_is_blamed_on_the_scene(carom):
    done = carom("check", carom.scene("until: 1\nbodies: [{file: nowhere.csv}]"), status=2)
    assert "scene.yaml:2:" in done.stderr
    assert "nowhere.csv" in done.stderr


def test_gzip_members_and_accented_paths(carom):
    (carom.folder / "práctica").write_bytes(gzip.compress(TABLE[:500]) + gzip.compress(TABLE[500:]) + bytes(9))
    assert carom.json("check", carom.scene("bodies: [{file: práctica}]"))["counts"]["bodies"] == 1000


def test_a_series_never_overwrites_an_input(carom):
    (carom.folder / "a_000000.vtp").write_bytes(TABLE)
    carom("run", carom.scene("until: 1\nbodies: [{file: a_000000.vtp}]"), "--trajectory", "a.pvd", status=2)
    assert (carom.folder / "a_000000.vtp").read_bytes() == TABLE
