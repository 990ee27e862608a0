//! The host's memory, as the allocator hands it out.

/// How many of so many bytes the machine holds; at least one.
pub fn room_for(bytes: u64) -> usize {
    // SAFETY: only reads two settings.
    let (pages, page) =
        unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
    (pages.max(0) as u64 * page as u64 / bytes).max(1) as usize
}

/// Large arrays come and go with each problem. Faulting their pages in anew would double its cost.
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: only tunes the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 20);
    }
}

/// A large array is filled several times as fast if it faults in fewer pages.
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<libc::c_void>();
    let skipped = start.align_offset(HUGE_PAGE);
    if let Some(bytes @ HUGE_PAGE..) = size_of_val(memory).checked_sub(skipped) {
        // SAFETY: the pages lie inside `memory`, and the advice changes none of their bytes.
        unsafe {
            libc::madvise(
                start.byte_add(skipped),
                bytes / HUGE_PAGE * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}
