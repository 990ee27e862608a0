//! The thread's rounding, flushing and trapping modes.

use std::arch::asm;

/// MXCSR without its sticky exception flags, and the x87 control word above it.
#[cfg(target_arch = "x86_64")]
pub fn get() -> u64 {
    const STICKY_FLAGS: u32 = 0x3f;
    let (mut sse, mut x87) = (0_u32, 0_u16);
    // SAFETY: stores the two control registers in the two locals.
    unsafe {
        asm!("stmxcsr [{}]", "fnstcw [{}]", in(reg) &raw mut sse, in(reg) &raw mut x87, options(nostack))
    };
    u64::from(x87) << 32 | u64::from(sse & !STICKY_FLAGS)
}

#[cfg(target_arch = "x86_64")]
pub fn restore(mode: u64) {
    let (sse, x87) = (mode as u32, (mode >> 32) as u16);
    // SAFETY: puts back a mode that this thread had, which is the one Rust assumes.
    unsafe {
        asm!("ldmxcsr [{}]", "fldcw [{}]", in(reg) &raw const sse, in(reg) &raw const x87, options(nostack))
    };
}

#[cfg(target_arch = "aarch64")]
pub fn get() -> u64 {
    let mode;
    // SAFETY: reads the control register.
    unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
    mode
}

#[cfg(target_arch = "aarch64")]
pub fn restore(mode: u64) {
    // SAFETY: puts back a mode that this thread had, which is the one Rust assumes.
    unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
}
