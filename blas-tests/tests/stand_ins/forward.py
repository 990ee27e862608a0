"""Defines each routine of cuBLAS's header that the bundled backend has, by a call to that.

Arguments are paired by their names in the two headers, so nothing here knows an order.
Usage: forward.py PREPROCESSED_CUBLAS_H BLAS_HIP_H
"""

import re
import sys

TRANSLATED = re.compile(r"cublas(Handle|Operation|FillMode|DiagType|SideMode|GemmAlgo)_t|cudaDataType")
# What cuBLAS calls a parameter of rocBLAS, if not the same. Its gemm writes D over C.
OTHER_NAMES = {"side": "mode", "d": "c", "dtype": "ctype", "ldd": "ldc", "strided": "stridec"}
OMITTED = {"solutionindex", "flags"}


def key(name):
    return re.sub(r"_|array$", "", name.lower())


def declarations(path, status):
    """Each function's list of parameters as written, and their types and names by `key`."""
    text = " ".join(open(path).read().split())
    for name, listed in re.findall(status + r" (\w+) ?\(([^)]*)\);", text):
        parts = [re.fullmatch(r" ?(.*?) ?(\w+)(\[\])? ?", part) for part in listed.split(",")]
        yield name, listed, {key(part[2]): (part[1], part[2]) for part in parts}


def argument(wanted, its_type, given):
    if wanted in OMITTED:
        return "0"
    given_type, name = given.get(wanted) or given[OTHER_NAMES[wanted]]
    if given_type == "cublasComputeType_t":
        return f"translate({name}, {given['ctype'][1]})"
    return f"translate({name})" if TRANSLATED.fullmatch(given_type) else f"({its_type}){name}"


def main(cublas, backend):
    ours = {
        key(name.removeprefix("rocblas")): (name, parameters)
        for name, _, parameters in declarations(backend, "rocblas_status")
    }
    for name, listed, given in declarations(cublas, "cublasStatus_t"):
        twin = ours.get(key(name.removeprefix("cublas").replace("_v2", "")))
        if twin is None or name.startswith(("cublasGet", "cublasSet")):
            continue
        arguments = [argument(wanted, its_type, given) for wanted, (its_type, _) in twin[1].items()]
        print(f"cublasStatus_t {name}({listed}) {{ FORWARD({twin[0]}, {', '.join(arguments)}); }}")


main(*sys.argv[1:])
