"""Arrays as tables, in .npz archives and as IDX, through samples that have no code for any of them."""

import gzip
import io
import os
import struct
import zipfile

import pytest

from sdk import ROOT, run, sample

np = pytest.importorskip("numpy")

MATRIX = [[1.5, -2000], [0.25, 1200]]


def read(folder, contents, choice="", status=0, output="out.npy"):
    """Returns the report, and the array as arrayAdd5D read it."""
    (folder / "a").write_bytes(contents.encode() if isinstance(contents, str) else contents)
    np.save(folder / "zero.npy", np.float32(0))
    report = sample("arrayAdd5D", "--quick", "--step=naive", f"--a=a{choice}", "--b=zero.npy",
                    f"--output={output}", cwd=folder, status=status)
    return report, np.load(folder / output).tolist() if status == 0 and output == "out.npy" else None


def written(save, *arguments, **named):
    file = io.BytesIO()
    save(file, *arguments, **named)
    return file.getvalue()


def zipped(name, contents, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr(name, contents)
    return file.getvalue()


def idx(shape, data, code=8):
    return struct.pack(f">HBB{len(shape)}I", 0, code, len(shape), *shape) + data


def name_of(value):
    return value[:30] if isinstance(value, str) else ""


NPY = written(np.save, MATRIX)
NPZ = written(np.savez, x=MATRIX, y=[1])


@pytest.mark.parametrize("contents, choice", [
    ("1.5,-2000\n0.25,1200", ""),
    ("\ufeffRun 7;\r\n;\r\na;b\r\n1,5;-2.000\r\n;\r\n0,25;1.200;\r\n", ""),
    ('"1.5","\u22122,000"\n 0.25 , "1,200"\n', ""),
    ("\t1,5\t-2\u00a0000\n\t0,25\t1200\n", ""),
    ("  1.5   -2e3\n# a remark\n0.25\t1200\n", ""),
    (written(np.savetxt, MATRIX, header="a b"), ""),
    (",0,1\n0,1.5,-2000\n1,0.25,1200\n", ""),
    ("0,1\n1.5,-2000\n0.25,1200\n", ":from=2"),
    ("name,B,a,note\nx,-2000,1.5\ny,1200,0.25,late\n", ":a,b"),
    ("name,a,b,note\nx,1.5,-2000\ny,0.25,1200,late\n", ""),
    ("x,1.5,-2000\ny,0.25,1200\n", ":2-"),
    ("1,500\t-2.000\n250e-3\t1.200\n", ":decimal=comma"),
    (gzip.compress(b"1.5,-2000\n") + gzip.compress(b"0.25,1200\n"), ""),
    (NPZ, ":x"),
    (written(np.savez_compressed, np.asfortranarray(MATRIX, ">f4")), ""),
    (idx([2, 2], np.array(MATRIX, ">f4").tobytes(), 13), ""),
    (gzip.compress(NPY), ""),
], ids=name_of)
def test_every_form_gives_the_same_matrix(tmp_path, contents, choice):
    assert read(tmp_path, contents, choice)[1] == MATRIX


def test_the_report_tells_what_was_read(tmp_path):
    assert "a: 2x2 numbers, from lines 3 to 4, columns x, y" in read(tmp_path, "Title\nx,y\n1,2\n3,4\n")[0]
    report, array = read(tmp_path, NPY + written(np.save, [7]))
    assert array == MATRIX and "the first is read" in report


@pytest.mark.parametrize("contents, choice, message", [
    ("1,2\n3\n", "", "a:2: column 2 is missing"),
    (",2\n3,4\n", "", "a:1: column 1 is missing"),
    ("1,2\n3,4,5\n", "", "a:2: it has 3 cells, but line 1 has 2"),
    ("1,2\n3;4\n5;6\n", "", "a:2: it has 2 cells, but line 1 has 1"),
    ("x,2\n3,4\n", "", 'a:1: column 1 "x" is not a number'),
    ("p,q\n1,2\n#N/A,4\n", "", 'a:3: column p "#N/A" is not a number'),
    ("id,p\n1,2\n", "", "column id may only label the rows; choose the columns, as in a:2-2"),
    ("1.200\t3\n", "", "is 1.2 with a:decimal=point and 1200 with a:decimal=comma"),
    ("p,q\n1,2\n", ":r", 'no column "r"; its columns are 1 to 2, headed p, q'),
    ("1,2".encode("utf-16"), "", "UTF-16"),
    (b"\x89HDF\r\n\x1a\n", "", "HDF5"),
    (zipped("xl/workbook.xml", ""), "", "workbook"),
    (NPZ, "", "name one of x, y, as in a:x"),
    (NPZ, ":z", 'no array "z"'),
    (NPZ[:-30], ":x", "cut short"),
    (NPZ.replace(struct.pack("d", 1.5), struct.pack("d", 2.5)), ":x", "checksum"),
    (zipped("x.npy", NPY, zipfile.ZIP_BZIP2), "", "only deflate"),
    (NPY + b"?", "", "too long"),
    (gzip.compress(NPY)[:-9], "", "cut short"),
    (gzip.compress(NPY)[:-8] + bytes(8), "", "damaged"),
    (gzip.compress(idx([60000, 28, 28], b"abc")), "", "cannot unpack to 47040000"),
    (idx([4], b"abc"), "", "cut short"),
], ids=name_of)
def test_a_doubt_or_a_fault_is_named(tmp_path, contents, choice, message):
    assert message in read(tmp_path, contents, choice, status=2)[0]


def test_a_table_past_the_limit_is_not_read(tmp_path):
    (tmp_path / "a").write_text("1\n" * 50000)
    os.truncate(tmp_path / "a", 1 << 30)
    assert "limit of 256 MiB" in sample("radixSort", "--input=a", cwd=tmp_path, status=2)


@pytest.mark.parametrize("keys", [[2**53 + 1, -2**63, 2**53], [2**64 - 1, 5]])
def test_whole_numbers_keep_every_digit(tmp_path, keys):
    (tmp_path / "k.csv").write_text("key\n" + "\n".join(map(str, keys)))
    sample("radixSort", "--quick", "--input=k.csv", "--output=k.csv", cwd=tmp_path)
    assert list(map(int, (tmp_path / "k.csv").read_text().split())) == sorted(keys)


def test_a_matrix_may_be_one_column_and_an_output_follows_its_name(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n3,4\n")
    (tmp_path / "b.csv").write_text("5\n6\n")
    sample("matrixMul", "--quick", "--a=a.csv", "--b=b.csv", "--output=c.npz", cwd=tmp_path)
    assert np.load(tmp_path / "c.npz")["arr_0"].tolist() == [[17], [39]]
    read(tmp_path, NPY, output="out.tsv")
    assert np.loadtxt(tmp_path / "out.tsv", delimiter="\t").tolist() == MATRIX


@pytest.mark.parametrize("text", ["Re,Im\n1,2\n3,-0.5\n", written(np.savetxt, [1 + 2j, 3 - 0.5j]).decode()],
                         ids=["pairs", "numpy"])
def test_complex_numbers(tmp_path, text):
    (tmp_path / "x.csv").write_text(text)
    sample("fft", "--quick", "--input=x.csv", "--output=y.csv", cwd=tmp_path)
    assert np.allclose(np.loadtxt(tmp_path / "y.csv", complex), [4 + 1.5j, -2 + 2.5j])


def test_blank_lines_part_the_planes_of_a_volume(tmp_path):
    read(tmp_path, written(np.save, np.arange(24).reshape(2, 3, 4)), output="out.csv")
    assert "4x3x2 voxels" in sample("marchingCubes", "--quick", "--input=out.csv", cwd=tmp_path)


def test_without_zlib_only_compressed_files_are_refused(tmp_path):
    """PoCL needs zlib itself, so this is a program without a device, and its libz.so.1 is an empty file."""
    (tmp_path / "libz.so.1").touch()
    (tmp_path / "main.cpp").write_text("""#include <clkit/io/npy.hpp>
        #include <cstdio>
        int main(int, char** argv) try {
          std::printf("%g", clkit::load_npy<double>(argv[1]).values[0]);
        } catch (const std::exception& failure) { std::puts(failure.what()); }""")
    library = run("make", "-s", "-f", "shared/mk/library.mk", "print-library", cwd=ROOT).strip()
    run("g++", "-std=c++17", f"-I{ROOT}/shared", "main.cpp", ROOT / library, "-ldl", cwd=tmp_path)
    for save, answer in (np.savez, "1.5"), (np.savez_compressed, "needs the package zlib1g"):
        save(tmp_path / "a.npz", MATRIX)
        assert answer in run("./a.out", "a.npz", cwd=tmp_path, env={"LD_LIBRARY_PATH": str(tmp_path)})
