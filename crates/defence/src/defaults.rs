//! What serde needs to leave a field out while it has its default, which keeps the ids of stored levels.

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one<T: From<u8>>() -> T {
    1.into()
}

pub(crate) fn is_one<T: From<u8> + PartialEq>(value: &T) -> bool {
    *value == one()
}

pub(crate) fn two() -> f64 {
    2.0
}

pub(crate) fn is_two(value: &f64) -> bool {
    *value == two()
}
