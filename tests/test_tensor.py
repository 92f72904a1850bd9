"""tensorCoreGemm against NumPy, and the kernels against NVIDIA's assembler, which needs no GPU."""

import os
import pathlib
import re
import shutil

import pytest

from sdk import ROOT, require, run, sample

np = pytest.importorskip("numpy")

KERNELS = [*(ROOT / "shared/clkit/algo/gemm").glob("*.cl"), *(ROOT / "src/tensorCoreGemm").glob("*.cl"),
           *(ROOT / "src/inlinePTX").glob("*.cl")]
NVIDIA_DEFINES = re.compile(r"// Example defines: (.*CLKIT_NVIDIA_SM.*)")
VARIANTS = [pytest.param(path, line.split(), id=f"{path.stem}-{number}") for path in sorted(KERNELS)
            for number, line in enumerate(NVIDIA_DEFINES.findall(path.read_text()))]


def multiply(folder: pathlib.Path, a: np.ndarray, b: np.ndarray, status: int = 0) -> str:
    np.save(folder / "a.npy", a)
    np.save(folder / "b.npy", b)
    return sample("tensorCoreGemm", "--quick", "--a=a.npy", "--b=b.npy", "--output=c.npy", cwd=folder,
                  status=status)


@pytest.mark.parametrize("dtype, m, n, k",
                         [("f2", 33, 70, 129), ("f4", 1, 5, 300), (">f8", 9, 2, 3), ("i1", 4, 3, 0)])
def test_files_are_rounded_to_halves(tmp_path: pathlib.Path, dtype: str, m: int, n: int, k: int):
    random = np.random.default_rng(k)
    a, b = (random.uniform(-99, 99, shape).astype(dtype) for shape in [(m, k), (k, n)])
    multiply(tmp_path, a, np.asfortranarray(b))
    c = np.load(tmp_path / "c.npy")
    rounded_a, rounded_b = a.astype("f2").astype("f8"), b.astype("f2").astype("f8")
    assert c.dtype == np.float32 and c.shape == (m, n)
    assert np.all(abs(c - rounded_a @ rounded_b) <= 1e-6 * (abs(rounded_a) @ abs(rounded_b)))


def test_a_nan_spoils_only_its_own_row(tmp_path: pathlib.Path):
    a = np.array([[1, 2], [np.nan, 3], [np.inf, 4]], "f2")
    multiply(tmp_path, a, np.ones((2, 1), "f2"))
    assert np.array_equal(np.load(tmp_path / "c.npy"), [[3], [np.nan], [np.inf]], equal_nan=True)


@pytest.mark.parametrize("a, cause", [(np.ones((2, 3)), "a.npy has 3 columns, but b.npy has 2 rows"),
                                      (np.ones(2), "a matrix has two axes"),
                                      (np.full((2, 2), 1e5), "100000")])
def test_a_bad_file_is_named_and_nothing_is_written(tmp_path: pathlib.Path, a: np.ndarray, cause: str):
    report = multiply(tmp_path, a, np.ones((2, 2)), status=2)
    assert "a.npy" in report and cause in report
    assert not (tmp_path / "c.npy").exists()


def test_each_precision_keeps_its_bound_on_badly_scaled_data():
    report = sample("tensorCoreGemm", "--errors", "--size=256")
    fp32, split, _, half, bfloat16 = map(float, re.search(r"^uniform(.*)", report, re.M)[1].split())
    assert split <= 4 * fp32 and 100 * fp32 < half < bfloat16


@pytest.mark.parametrize("path, defines", VARIANTS)
def test_the_assembler_accepts_the_ptx(tmp_path: pathlib.Path, path: pathlib.Path, defines: list[str]):
    require("clang", "clang")
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    ptxas = shutil.which("ptxas") or shutil.which("ptxas", path=f"{toolkit}/bin")
    if not ptxas:
        pytest.skip("needs ptxas, from the CUDA toolkit")
    ptx = run("clang", "-x", "cl", "-cl-std=CL1.2", "-target", "nvptx64-nvidia-nvcl", "-nogpulib", "-O1",
              "-S", "-w", "-Xclang", "-cl-ext=+cl_khr_fp16", "-I", ROOT / "shared",
              "-include", "clkit/cl/prelude.h", *(f"-D{define}" for define in defines), path, "-o", "-")
    # Only a driver has OpenCL's built-in functions, so they get empty bodies.
    ptx = re.sub(r"(\.func[^;{]* _Z[^;{]*);", r"\1 { ret; }", ptx)

    def assemble(text: str, version: str, target: str):
        text = re.sub(r"\.version .*\n\.target .*", f".version {version}\n.target {target}", text)
        (tmp_path / "kernel.ptx").write_text(text)
        run(ptxas, "-O0", f"-arch={target}", "kernel.ptx", cwd=tmp_path)

    # The first build must pass on the generation's oldest drivers, or there is no falling back.
    if "CLKIT_NVIDIA_SM=90" not in defines:
        return assemble(ptx, "7.0", "sm_80")
    assemble(ptx, "8.0", "sm_90a")  # for sm_90, ptxas allows less local memory than the driver does
    assemble(ptx.replace("//sm_90a ", ""), "8.5", "sm_90a")
