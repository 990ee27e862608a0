//! The types of a routine's parameters. Each stands for one or more C parameters, and those that
//! reach a kernel have the layout of their namesakes in `kernels/parts/operands.h`.

use std::marker::PhantomData;

use crate::abi::enums::{PointerMode, Side};
pub use crate::element::*;
use crate::handle::Handle;
use crate::kernel::Argument;
use crate::runtime::Address;
pub use crate::untyped::*;

impl Argument for Side {}

/// A size: 32 bits in C, or 64 in the `_64` forms.
pub type Int = i64;

/// Gives a routine its batched and strided forms. It is 1 in the plain form.
pub type BatchCount = i64;

/// A pointer, and in the strided form a stride.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Array<T> {
    pub address: Address,
    pub stride: i64,
    pub is_pointer_array: bool,
    element: PhantomData<T>,
}

/// An array that is not `const` in C.
pub type ArrayMut<T> = Array<T>;

impl<T> Array<T> {
    pub fn new(address: Address, stride: i64, is_pointer_array: bool) -> Self {
        Self { address, stride, is_pointer_array, element: PhantomData }
    }

    pub fn strided(address: Address, stride: i64) -> Self {
        Self::new(address, stride, false)
    }

    pub fn cast<U>(self) -> Array<U> {
        Array::new(self.address, self.stride, self.is_pointer_array)
    }

    pub fn is_null(&self) -> bool {
        self.address.is_null()
    }
}

/// An array followed by its inc.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vector<T> {
    pub array: Array<T>,
    pub inc: Int,
}

/// A vector that is not `const` in C.
pub type VectorMut<T> = Vector<T>;

impl<T> Vector<T> {
    pub fn new(array: Array<T>, inc: Int) -> Self {
        Self { array, inc }
    }

    pub fn cast<U>(self) -> Vector<U> {
        Vector::new(self.array.cast(), self.inc)
    }

    pub fn is_null(&self) -> bool {
        self.array.is_null()
    }
}

/// An array followed by its leading dimension.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Matrix<T> {
    pub array: Array<T>,
    pub ld: Int,
}

/// A matrix that is not `const` in C.
pub type MatrixMut<T> = Matrix<T>;

impl<T> Matrix<T> {
    pub fn new(array: Array<T>, ld: Int) -> Self {
        Self { array, ld }
    }

    pub fn cast<U>(self) -> Matrix<U> {
        Matrix::new(self.array.cast(), self.ld)
    }

    pub fn is_null(&self) -> bool {
        self.array.is_null()
    }

    /// Compares the pointers as given, so null equals null.
    pub fn is_same(&self, other: &Self) -> bool {
        self.array.address == other.array.address
    }
}

/// A pointer to one input, on the side that the handle's pointer mode names.
#[derive(Clone, Copy)]
pub struct Scalar<T>(Address, PhantomData<T>);

/// A scalar on its way to a kernel.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ScalarValue<T> {
    on_the_device: Address,
    from_the_host: T,
}

impl<T> From<T> for ScalarValue<T> {
    fn from(from_the_host: T) -> Self {
        Self { on_the_device: Address::NULL, from_the_host }
    }
}

impl<T> Scalar<T> {
    pub fn new(address: Address) -> Self {
        Self(address, PhantomData)
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> Address {
        self.0
    }

    pub fn cast<U>(self) -> Scalar<U> {
        Scalar::new(self.0)
    }

    #[allow(unsafe_code)]
    pub fn on_host(self, handle: &Handle) -> Option<T> {
        let readable = handle.pointer_mode == PointerMode::Host && !self.0.is_null();
        // SAFETY: in host mode the C caller promises that a scalar points to a host value.
        readable.then(|| unsafe { self.0.pointer::<T>().read_unaligned() })
    }
}

impl<T: Element> Scalar<T> {
    /// In device mode only the kernel can know, so this and its two siblings are false.
    pub fn is_known_zero(self, handle: &Handle) -> bool {
        self.on_host(handle) == Some(T::default())
    }

    pub fn is_known_one(self, handle: &Handle) -> bool {
        self.on_host(handle) == Some(T::ONE)
    }

    pub fn is_known_nonzero(self, handle: &Handle) -> bool {
        self.on_host(handle).is_some_and(|value| value != T::default())
    }

    pub fn value(self, handle: &Handle) -> ScalarValue<T> {
        let value = self.on_host(handle);
        ScalarValue {
            on_the_device: if value.is_some() { Address::NULL } else { self.0 },
            from_the_host: value.unwrap_or_default(),
        }
    }
}

/// The five numbers that describe a modified Givens matrix. Only the plain form can have them on
/// the host.
#[derive(Clone, Copy)]
pub struct Givens<T> {
    pub array: Array<T>,
    pub is_batched: bool,
}

impl<T> Givens<T> {
    pub fn on_host(&self, handle: &Handle) -> Option<[T; 5]> {
        if self.is_batched { None } else { Scalar::new(self.array.address).on_host(handle) }
    }
}

/// A pointer to one output for each batch, on the side that the handle's pointer mode names.
#[derive(Clone, Copy)]
pub struct Results<T> {
    pub address: Address,
    pub bytes_each: usize,
    element: PhantomData<T>,
}

/// A position in a vector, as wide as an [`Int`] is in C.
#[derive(Clone, Copy)]
pub struct Index;

impl<T> Results<T> {
    pub fn new(address: Address) -> Self {
        Self { address, bytes_each: size_of::<T>(), element: PhantomData }
    }

    pub fn is_null(&self) -> bool {
        self.address.is_null()
    }

    pub fn bytes(&self, count: BatchCount) -> usize {
        usize::try_from(count).map_or(0, |count| count.saturating_mul(self.bytes_each))
    }
}

impl Results<Index> {
    pub fn indices(address: Address, is_wide: bool) -> Self {
        let bytes_each = if is_wide { size_of::<i64>() } else { size_of::<i32>() };
        Self { bytes_each, ..Self::new(address) }
    }
}
