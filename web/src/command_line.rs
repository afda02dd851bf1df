//! A page's choices as the command line that would make them. They are read by the program's own
//! parser, so a page can do nothing that the command would refuse.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use clap::{Args, Command, FromArgMatches};
use rheum_frontend::Plugs;
use rheum_frontend::flags::{NotHeeded, offer, parse_words};
use serde::Deserialize;

/// A flag's long name, and its value unless it is a switch.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Flag(pub(crate) String, pub(crate) Option<String>);

impl Flag {
    pub(crate) fn new(name: &str, value: &str) -> Self {
        Self(name.into(), Some(value.into()))
    }

    fn words(&self) -> Vec<String> {
        match self {
            Self(name, Some(value)) if value.starts_with('-') => vec![format!("--{name}={value}")],
            Self(name, value) => [format!("--{name}")].into_iter().chain(value.clone()).collect(),
        }
    }
}

/// For each flag that would make no difference, the command's reason for refusing it.
pub(crate) type Refusals = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandLine {
    pub(crate) input: Option<String>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) output: Option<String>,
}

/// The flags of `T`, with the names of the modes and devices.
pub(crate) fn command_of<T: Args>() -> Command {
    offer(T::augment_args(Command::new("rheum")), &Plugs::default())
}

impl CommandLine {
    #[must_use]
    pub(crate) fn with(&self, flag: &Flag) -> Self {
        Self { flags: [&self.flags[..], std::slice::from_ref(flag)].concat(), ..self.clone() }
    }

    fn words(&self) -> Vec<String> {
        let path =
            |name: &String| if name.starts_with('-') { format!("./{name}") } else { name.clone() };
        let output = self.output.iter().flat_map(|name| ["-o".into(), path(name)]);
        self.input
            .iter()
            .map(path)
            .chain(self.flags.iter().flat_map(Flag::words))
            .chain(output)
            .collect()
    }

    /// As it is typed in a POSIX shell, after `rheum` and the name of a command.
    pub(crate) fn text(&self, command: &str) -> Result<String> {
        let words = self.words();
        Ok(format!("rheum {command} {}", shlex::try_join(words.iter().map(String::as_str))?))
    }

    pub(crate) fn parse<T: Args + FromArgMatches>(&self) -> Result<T> {
        let words = ["rheum".to_owned()].into_iter().chain(self.words()).map(Into::into).collect();
        let parsed = parse_words(&command_of::<T>(), words).and_then(|it| T::from_arg_matches(&it));
        parsed.map_err(|error| {
            // The paragraphs after the first tell of the usage and of `--help`.
            let text = error.to_string();
            let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            anyhow!("{}", first.split_whitespace().collect::<Vec<_>>().join(" "))
        })
    }

    /// Adds those of `flags` that pass `check`, and leaves out those that it finds would not be heeded.
    pub(crate) fn with_heeded<T: Args + FromArgMatches>(
        &self,
        flags: &[Flag],
        check: &dyn Fn(&T) -> Result<()>,
    ) -> Result<Self> {
        let mut all = self.clone();
        for flag in flags {
            match check(&self.with(flag).parse()?) {
                Err(error) if error.is::<NotHeeded>() => {}
                outcome => outcome.map(|()| all.flags.push(flag.clone()))?,
            }
        }
        Ok(all)
    }

    pub(crate) fn refusals<T: Args + FromArgMatches>(
        &self,
        flags: &[Flag],
        check: &dyn Fn(&T) -> Result<()>,
    ) -> Refusals {
        let refusal = |flag: &Flag| {
            let error = check(&self.with(flag).parse().ok()?).err()?;
            error.is::<NotHeeded>().then(|| (flag.0.clone(), error.to_string()))
        };
        flags.iter().filter_map(refusal).collect()
    }
}

#[cfg(test)]
mod tests {
    use rheum_frontend::convert::Convert;

    use super::*;

    fn line(input: &str) -> CommandLine {
        CommandLine { input: Some(input.into()), flags: Vec::new(), output: Some("o.png".into()) }
    }

    #[test]
    fn a_files_name_stays_one_word_and_is_never_a_flag() {
        for name in ["-o x.png", "a b'; rm \"$c\" `d`\n.png", "é.png"] {
            let words = shlex::split(&line(name).text("convert").unwrap()).unwrap();
            assert_eq!(words.len(), 5, "{words:?}");
            assert_eq!(words[2].trim_start_matches("./"), name);
            assert!(line(name).parse::<Convert>().unwrap().pictures[0].ends_with(name));
        }
    }

    #[test]
    fn a_flag_that_a_mode_would_not_heed_is_left_out_and_a_bad_one_is_an_error() {
        let plugs = Plugs::default();
        let on_ega = |it: &Convert| it.flags.check_modes(&[plugs.backend("ega").unwrap()], &plugs);
        let flags = [Flag::new("phosphor", "amber"), Flag::new("gamma", "2")];
        assert_eq!(line("a").with_heeded(&flags, &on_ega).unwrap().flags, flags[1..]);
        assert!(line("a").refusals(&flags, &on_ega)["phosphor"].contains("--video hercules"));
        let error = line("a").with_heeded(&[Flag::new("gamma", "0")], &on_ega).unwrap_err();
        assert!(error.to_string().ends_with("1 changes nothing"), "{error}");
    }
}
