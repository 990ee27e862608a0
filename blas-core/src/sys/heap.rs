//! The host's memory, as the allocator hands it out.

/// How many of so many bytes the machine holds, or the container if that is less; at least one.
pub fn room_for(bytes: u64) -> usize {
    let total = sysinfo::System::new().map_or(0, |mut system| {
        system.refresh_memory();
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
    });
    (total / bytes).max(1) as usize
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

#[test]
fn the_memory_is_found_and_one_worker_always_fits() {
    assert!(room_for(1 << 20) > 256);
    assert_eq!(room_for(u64::MAX), 1);
}
