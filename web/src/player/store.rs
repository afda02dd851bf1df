//! A game's saves and options, in memory. The page copies each change to the browser's storage, so
//! they last for this visit even if that is full or forbidden.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{Context, Result};
use rheum_engine::session::SaveStore;
use serde_json::json;

use crate::answer::Answer;

#[derive(Default)]
struct Files {
    /// Each one's bytes, and its date once the page has given that.
    all: BTreeMap<String, (Vec<u8>, Option<String>)>,
    changed: BTreeSet<String>,
}

#[derive(Clone, Default)]
pub(super) struct PageStore(Rc<RefCell<Files>>);

impl PageStore {
    pub(super) fn restore(&self, name: String, bytes: Option<Vec<u8>>, date: Option<String>) {
        let all = &mut self.0.borrow_mut().all;
        match bytes {
            Some(bytes) => all.insert(name, (bytes, date)),
            None => all.remove(&name),
        };
    }

    /// Lists what has been `written` since the last time, with the bytes attached, and what has been
    /// `removed`.
    pub(super) fn report_changes(&self, answer: &mut Answer) {
        let Files { all, changed } = &mut *self.0.borrow_mut();
        let (written, removed): (Vec<_>, Vec<_>) =
            std::mem::take(changed).into_iter().partition(|name| all.contains_key(name));
        answer.attachments.extend(written.iter().map(|name| all[name].0.clone()));
        (answer.value["written"], answer.value["removed"]) = (json!(written), json!(removed));
    }
}

impl SaveStore for PageStore {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().all.get(name).map(|it| it.0.clone()))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.restore(name.into(), Some(bytes.into()), None);
        self.0.borrow_mut().changed.insert(name.into());
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let (bytes, _) = self.0.borrow_mut().all.remove(from).context("there is no such file")?;
        self.0.borrow_mut().changed.insert(from.into());
        self.write(to, &bytes)
    }

    fn location(&self, name: &str) -> String {
        name.into()
    }

    fn date(&self, name: &str) -> Option<String> {
        self.0.borrow().all.get(name)?.1.clone()
    }
}
