//! Values that are made once for each type, which a `static` in a generic function cannot be.

use std::any::Any;
use std::sync::OnceLock;

/// A list that only grows, so reading it takes no lock.
struct Entry {
    value: Box<dyn Any + Send + Sync>,
    next: OnceLock<Box<Entry>>,
}

static FIRST: OnceLock<Box<Entry>> = OnceLock::new();

/// The process's one value of type T. Threads that race may each call `make`, which must not fork.
pub(crate) fn get_or_init<T: Any + Send + Sync>(make: impl Fn() -> T) -> &'static T {
    let mut link = &FIRST;
    loop {
        let entry = link.get().unwrap_or_else(|| {
            // Made outside the lock, since making one value may need another.
            let value = Box::new(make());
            link.get_or_init(|| {
                Box::new(Entry {
                    value,
                    next: OnceLock::new(),
                })
            })
        });
        if let Some(value) = entry.value.downcast_ref() {
            return value;
        }
        link = &entry.next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_keeps_its_first_value_even_if_another_is_made_meanwhile() {
        struct Outer(u8);
        struct Inner(u8);
        let outer = get_or_init(|| Outer(get_or_init(|| Inner(1)).0 + 1));
        assert_eq!(outer.0, 2);
        assert!(std::ptr::eq(outer, get_or_init(|| Outer(9))));
        assert_eq!(get_or_init(|| Inner(9)).0, 1);
    }
}
