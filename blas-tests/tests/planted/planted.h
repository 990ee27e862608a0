// Turns a declaration and its body into a symbol that shadows Netlib's. See README.md.
#define _GNU_SOURCE
#include <complex.h>
#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "signatures.h"

// The preprocessor cannot compare names, but the assembler can.
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
#define IF_CHOSEN(name, code) __asm__(".ifc " #name "," TEXT(PLANT) "\n" code "\n.endif");

// A name that no declaration has fails to link, rather than give a sound library.
extern const char unknown_plant __attribute__((visibility("hidden")));
__attribute__((used)) static const char *const chosen = &unknown_plant;
#define DECLARE(name) IF_CHOSEN(name, ".pushsection .data\nunknown_plant: .byte 0\n.popsection")

// The mention of lsame_ keeps Netlib as a dependency under --as-needed.
#define EXPORT(name, symbol, function) \
    IF_CHOSEN(name, ".globl " symbol "\n.set " symbol "," #function \
                    "\n.pushsection .data\n.balign 8\n.dc.a lsame_\n.popsection")
#define ORIGINAL(symbol) ({ static void *found; found ? found : (found = dlsym(RTLD_NEXT, symbol)); })

// How each kind of argument is spelled. Lists end in a comma, so a dummy argument follows them.
#define F77_OPT(pointer, value) value
#define F77_NUM(pointer, value) value
#define F77_PTR(pointer, value) pointer
#define BY_ADDRESS(kind, type, name, legal) type *name##_,
#define LOCAL(kind, type, name, legal) type F77_##kind(*name, name),
#define LOAD(kind, type, name, legal) type F77_##kind(*name = name##_, name = *name##_);
#define ADDRESS(kind, type, name, legal) F77_##kind(name, &name),
#define NAME(kind, type, name, legal) name,
#define LEGAL(kind, type, name, legal) (legal) &&
#define CBLAS_OPT(type) int
#define CBLAS_NUM(type) BY_VALUE_##type
#define CBLAS_PTR(type) type *
#define CBLAS_PARAMETER(kind, type, name, legal) CBLAS_##kind(type) name,

// In a body: call the original with the arguments as they now stand. The ones are string lengths.
#define NETLIB(list) original(list(ADDRESS, D) 1, 1, 1, 1)
#define CBLAS(list) original(list(NAME, D) 0)

// Illegal f77 calls bypass the body, so that a fault is not found through a side effect on them.
#ifndef SEES_ILLEGAL_CALLS
#define SEES_ILLEGAL_CALLS 0
#endif

#define WRAP_f77(name, body, routine, Result, list, T) \
    typedef Result body##_original(list(BY_ADDRESS, T) size_t, size_t, size_t, size_t); \
    static Result body(list(LOCAL, T) body##_original *original); \
    __attribute__((used)) static Result body##_entry(list(BY_ADDRESS, T) int end) { \
        list(LOAD, T) \
        body##_original *original = ORIGINAL(#routine "_"); \
        return SEES_ILLEGAL_CALLS || (list(LEGAL, T) 1) ? body(list(NAME, T) original) : NETLIB(list); \
    } \
    EXPORT(name, #routine "_", body##_entry) \
    static Result body(list(LOCAL, T) body##_original *original)

#define WRAP_cblas(name, body, routine, Result, list, T) \
    typedef Result body##_original(list(CBLAS_PARAMETER, T) int); \
    static Result body(list(CBLAS_PARAMETER, T) body##_original *original); \
    __attribute__((used)) static Result body##_entry(list(CBLAS_PARAMETER, T) int end) { \
        return body(list(NAME, T) ORIGINAL("cblas_" #routine)); \
    } \
    EXPORT(name, "cblas_" #routine, body##_entry) \
    static Result body(list(CBLAS_PARAMETER, T) body##_original *original)

#define FAULT(name, routine, dialect, depth, description, Result, list, T) \
    DECLARE(name) WRAP_##dialect(name, name, routine, Result, list, T)
#define SOUND(name, description) DECLARE(name)

// Element i of a vector of length n, and element (i, j) of a column-major matrix.
#define AT(x, i, n) x[(long)(inc##x < 0 ? (i) - ((n) - 1) : (i)) * inc##x]
#define CELL(a, i, j) a[(i) + (long)(j) * ld##a]
#define UNIT_STRIDES (incx == 1 && incy == 1)
#define OFFSET(p, alignment) ((uintptr_t)(p) % (alignment))

// A load whose value is thrown away.
static inline void touch(const void *p) { (void)*(const volatile char *)p; }

// A real bad access: after raise(), a SIGSEGV handler that returns would let the call go on.
static inline void crash(void) {
    void *volatile nowhere = NULL;
    touch(nowhere);
}
