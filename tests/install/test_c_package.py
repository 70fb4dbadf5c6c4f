import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAROM", ROOT / "build" / "carom")).resolve().parent
CLIENT = Path(__file__).with_name("client.c")
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
PROJECT = f"""
cmake_minimum_required(VERSION 3.20)
project(client C)
find_package(carom 1.0 REQUIRED)
add_executable(shared "{CLIENT}")
target_link_libraries(shared carom::carom)
add_executable(static "{CLIENT}")
target_link_libraries(static carom::static)
"""


@pytest.fixture(scope="module")
def prefix(make, tmp_path_factory):
    """It is moved after the install, so nothing in it may depend on where it was put."""
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder / 'first place'}")
    return (folder / "first place").rename(folder / "carom")


def check_client(run, program, **variables):
    """The last cart's speed by hand, and the board's spin as it was measured."""
    assert float(run(program, "three-carts", **variables).split()[0]) == pytest.approx(3.36)
    assert -float(run(program, "board", **variables).split()[1]) == pytest.approx(10.03, abs=2 * 0.34)


def flags(run, prefix, *options):
    return run("pkg-config", "--cflags", "--libs", *options, "carom", PKG_CONFIG_PATH=prefix / "lib/pkgconfig").split()


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "g++ -x c++ -std=c++11", "clang++ -x c++ -std=c++20"])
def test_pkg_config(run, prefix, compiler):
    run(*compiler.split(), *STRICT, CLIENT, *flags(run, prefix), "-o", "client")
    assert "[libcarom.so.1]" in run("readelf", "--dynamic", "client")
    check_client(run, "./client", LD_LIBRARY_PATH=prefix / "lib")


def test_pkg_config_for_a_static_program(run, prefix):
    run("gcc", "-static", CLIENT, *flags(run, prefix, "--static"), "-o", "client")
    check_client(run, "./client")


def test_find_package(run, prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    check_client(run, "build/shared")
    check_client(run, "build/static")
    assert "libcarom" not in run("readelf", "--dynamic", "build/static")


def test_each_header_stands_alone_in_cpp(run, prefix):
    run("g++", "-x", "c++", "-fsyntax-only", *STRICT, *(prefix / "include/carom").glob("*.h"))


def test_the_libraries_define_the_api_and_nothing_else(run, prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/carom").glob("*.h"))
    declared = set(re.findall(r"^CAROM_API [^(]*?(\w+)\(", headers, re.M))
    for options in [["--dynamic", prefix / "lib/libcarom.so.1"], ["--extern-only", prefix / "lib/libcarom.a"]]:
        assert set(re.findall(r"^\w+ \w (.*)", run("nm", "--defined-only", *options), re.M)) == declared


def test_the_program_its_man_page_and_its_completions(run, prefix):
    program = prefix / "bin/carom"
    assert "3.36" in run(program, "run", "three-carts", "--language", "en")
    assert (prefix / "share/man/man1/carom.1").read_text().startswith(".TH CAROM 1")
    files = ["bash-completion/completions/carom", "zsh/site-functions/_carom", "fish/vendor_completions.d/carom.fish"]
    for shell, path in zip(["bash", "zsh", "fish"], files, strict=True):
        assert (prefix / "share" / path).read_text() == run(program, "completion", shell, "--language", "en")


def test_the_debian_package(run, make, tmp_path):
    make("package")
    package = max(BUILD.glob("carom_*.deb"), key=os.path.getmtime)
    assert "libyaml" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, "root")
    prefix = tmp_path / "root/usr"
    assert run(prefix / "bin/carom", "run", "board", "--json")
    run("gcc", CLIENT, *flags(run, prefix), "-o", "client")
    check_client(run, "./client", LD_LIBRARY_PATH=prefix / "lib")
