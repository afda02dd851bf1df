#[derive(clap::Args)]
pub(super) struct Check {}

impl Check {
    pub(super) fn run(&self, _: &crate::Plugs) -> anyhow::Result<super::Verdict> {
        anyhow::bail!("this command is not written yet")
    }
}
