//! The functions that a page calls. `page/core.ts` is the other side.
//!
//! The page asks for a buffer for each part of a call, fills it, and makes the call. It then reads the
//! parts of the answer. The first part of each is JSON.

#![expect(unsafe_code, reason = "a foreign interface needs names that are not mangled")]

use std::cell::RefCell;

use crate::Instance;
use crate::answer::{Answer, Attachments};

thread_local! {
    static INSTANCE: RefCell<Instance> = RefCell::default();
    static PARTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
}

/// Lets go of the parts of the last answer.
#[unsafe(no_mangle)]
extern "C" fn rheum_clear() {
    PARTS.take();
}

/// Adds a part of so many bytes to the next call, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn rheum_add_part(length: usize) -> *mut u8 {
    let mut part = vec![0; length];
    let address = part.as_mut_ptr();
    PARTS.with_borrow_mut(|parts| parts.push(part));
    address
}

/// Makes the call, and gives the number of parts in its answer.
#[unsafe(no_mangle)]
extern "C" fn rheum_call() -> usize {
    let mut parts = PARTS.take().into_iter();
    let call = parts.next().unwrap_or_default();
    let (json, attachments) = match INSTANCE
        .with_borrow_mut(|instance| instance.answer(&call, Attachments(parts)))
    {
        Ok(Answer { value, attachments }) => (serde_json::json!({ "value": value }), attachments),
        Err(error) => (serde_json::json!({ "error": format!("{error:#}") }), Vec::new()),
    };
    let count = 1 + attachments.len();
    PARTS.set([json.to_string().into_bytes()].into_iter().chain(attachments).collect());
    count
}

#[unsafe(no_mangle)]
extern "C" fn rheum_part_address(index: usize) -> *const u8 {
    PARTS.with_borrow(|parts| parts.get(index).map_or(std::ptr::null(), Vec::as_ptr))
}

#[unsafe(no_mangle)]
extern "C" fn rheum_part_length(index: usize) -> usize {
    PARTS.with_borrow(|parts| parts.get(index).map_or(0, Vec::len))
}
