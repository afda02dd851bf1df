//! Declares the types that files store, apart from the types that the program works with.
//!
//! A stored type spells out its keys and refuses any other, so renaming a field of the program
//! changes no file. Its conversions name every field, so one that is added does not compile until
//! its key in the format has been decided.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::name::Name;

/// The form in which a `T` is stored.
pub(crate) trait StoredForm<T> {
    fn store(value: &T) -> Self;
    fn restore(self) -> T;
}

/// Any text or name.
pub(crate) type Text = Arc<str>;

/// Declares stored structs and enums, each with its [`StoredForm`], and for the tests a list `KEYS`.
///
/// ```text
/// struct Door for game::Door { "is_open" => is_open: bool, }
/// enum Lock for game::Lock { "none" => None, "key" => Key(name: Text), "dial" => Dial { "code" => code: u8 }, }
/// ```
///
/// Left of each arrow is the key in the file, and right of it the program's name for the same.
macro_rules! stored_types {
    ($($(#[$attribute:meta])* $kind:ident $name:ident for $native:ty { $($body:tt)* })*) => {
        $($crate::stored::stored_types! { @$kind $(#[$attribute])* $name $native { $($body)* } })*

        #[cfg(test)]
        pub(crate) const KEYS: &[&str] = &[$($name::KEYS),*];
    };
    (@struct $(#[$attribute:meta])* $name:ident $native:ty {
        $($(#[$option:meta])* $key:literal => $field:ident: $type:ty,)*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $(#[serde(rename = $key)] $(#[$option])* pub $field: $type,)*
        }

        #[cfg(test)]
        impl $name {
            const KEYS: &str =
                concat!(stringify!($name), $("\n  ", $key, ": ", stringify!($type),)*);
        }

        impl $crate::stored::StoredForm<$native> for $name {
            fn store(value: &$native) -> Self {
                Self { $($field: $crate::stored::StoredForm::store(&value.$field),)* }
            }

            fn restore(self) -> $native {
                type Native = $native;
                Native { $($field: $crate::stored::StoredForm::restore(self.$field),)* }
            }
        }
    };
    (@enum $(#[$attribute:meta])* $name:ident $native:ty {
        $($key:literal => $variant:ident
            $(($($item:ident: $item_type:ty),*))?
            $({ $($field_key:literal => $field:ident: $type:ty),* $(,)? })?,
        )*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        #[serde(deny_unknown_fields)]
        pub(crate) enum $name {
            $(#[serde(rename = $key)] $variant
                $(($($item_type),*))?
                $({ $(#[serde(rename = $field_key)] $field: $type),* })?,
            )*
        }

        #[cfg(test)]
        impl $name {
            const KEYS: &str = concat!(stringify!($name), $("\n  | ", $key,
                $($(" ", stringify!($item_type),)*)?
                $($("\n      ", $field_key, ": ", stringify!($type),)*)?
            )*);
        }

        impl $crate::stored::StoredForm<$native> for $name {
            fn store(value: &$native) -> Self {
                type Native = $native;
                match value {
                    $(Native::$variant $(($($item),*))? $({ $($field),* })? => Self::$variant
                        $(($($crate::stored::StoredForm::store($item)),*))?
                        $({ $($field: $crate::stored::StoredForm::store($field)),* })?,
                    )*
                }
            }

            fn restore(self) -> $native {
                type Native = $native;
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => Native::$variant
                        $(($($crate::stored::StoredForm::restore($item)),*))?
                        $({ $($field: $crate::stored::StoredForm::restore($field)),* })?,
                    )*
                }
            }
        }
    };
}

/// Implements [`StoredForm`] from the two conversions.
macro_rules! stored_as {
    ($($native:ty as $stored:ty: $store:expr, $restore:expr;)*) => {$(
        impl $crate::stored::StoredForm<$native> for $stored {
            fn store(value: &$native) -> Self {
                let store: fn(&$native) -> Self = $store;
                store(value)
            }

            fn restore(self) -> $native {
                let restore: fn(Self) -> $native = $restore;
                restore(self)
            }
        }
    )*};
}

pub(crate) use {stored_as, stored_types};

macro_rules! stored_as_they_are {
    ($($type:ty),*) => { stored_as! { $($type as $type: Clone::clone, |it| it;)* } };
}

stored_as_they_are!(bool, char, i8, u8, u16, i32, u32, i64, u64, usize, Text);
stored_as_they_are!([u16; 2], [i32; 2], [i32; 3], [u32; 2], RangeInclusive<u16>);

stored_as! {
    String as Text: |it| it.as_str().into(), |it| it.to_string();
    Name as Text: Name::to_shared, Name::from;
}

impl<T, S: StoredForm<T>> StoredForm<Option<T>> for Option<S> {
    fn store(value: &Option<T>) -> Self {
        value.as_ref().map(S::store)
    }

    fn restore(self) -> Option<T> {
        self.map(S::restore)
    }
}

impl<T, U, S: StoredForm<T>, R: StoredForm<U>> StoredForm<(T, U)> for (S, R) {
    fn store((first, second): &(T, U)) -> Self {
        (S::store(first), R::store(second))
    }

    fn restore(self) -> (T, U) {
        (self.0.restore(), self.1.restore())
    }
}

impl<T, S: StoredForm<T>> StoredForm<Vec<T>> for Vec<S> {
    fn store(items: &Vec<T>) -> Self {
        items.iter().map(S::store).collect()
    }

    fn restore(self) -> Vec<T> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<T: Ord, S: StoredForm<T>> StoredForm<BTreeSet<T>> for Vec<S> {
    fn store(items: &BTreeSet<T>) -> Self {
        items.iter().map(S::store).collect()
    }

    fn restore(self) -> BTreeSet<T> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<K: Ord, V, S, R> StoredForm<BTreeMap<K, V>> for BTreeMap<S, R>
where
    S: StoredForm<K> + Ord,
    R: StoredForm<V>,
{
    fn store(map: &BTreeMap<K, V>) -> Self {
        map.iter().map(|(key, value)| (S::store(key), R::store(value))).collect()
    }

    fn restore(self) -> BTreeMap<K, V> {
        self.into_iter().map(|(key, value)| (key.restore(), value.restore())).collect()
    }
}
