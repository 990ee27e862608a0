//! The stacks and shared memory of a running block, pooled because mapping them is slow.
#![allow(unsafe_code)]

use std::sync::Mutex;

use corosensei::stack::{self, DefaultStack, StackPointer};

use super::memory::{Allocation, Memory};
use crate::abi::enums::HipError;
use crate::runtime::{Error, Result, lock};

const STACK_BYTES: usize = 64 << 10;
/// The least that any supported GPU gives a block.
const SHARED_BYTES: usize = 48 << 10;

/// Its top is moved down a little, or the tops of all stacks would compete for a few cache sets.
pub struct Stack {
    mapping: DefaultStack,
    offset: usize,
}

// SAFETY: it is an aligned part of a `DefaultStack`, guard page included.
unsafe impl stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        let base = self.mapping.base();
        StackPointer::new(base.get() - self.offset).unwrap_or(base)
    }

    fn limit(&self) -> StackPointer {
        self.mapping.limit()
    }
}

pub struct Resources {
    pub stacks: Vec<Stack>,
    pub shared: Allocation,
}

static IDLE: Mutex<Vec<Resources>> = Mutex::new(Vec::new());

impl Resources {
    pub fn take(threads: usize, memory: &Memory) -> Result<Self> {
        let idle = lock(&IDLE).pop();
        let mut resources = match idle {
            Some(resources) => resources,
            None => Self { stacks: Vec::new(), shared: memory.map(SHARED_BYTES)? },
        };
        for index in resources.stacks.len()..threads {
            let mapping = DefaultStack::new(STACK_BYTES).map_err(|error| {
                Error::new(HipError::OutOfMemory, format!("cannot map a kernel's stack: {error}"))
            })?;
            resources.stacks.push(Stack { mapping, offset: index * 320 % 4096 });
        }
        Ok(resources)
    }

    pub fn give_back(self) {
        lock(&IDLE).push(self);
    }
}
