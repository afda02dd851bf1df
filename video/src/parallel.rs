//! Sharing work among the processor's cores, with the feature `threads`. No result depends on it.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// The result of `work` on each of `jobs`, in their order.
pub(crate) fn map<Job: Send, Done: Send>(
    jobs: impl IntoIterator<Item = Job>,
    work: impl Fn(Job) -> Done + Send + Sync,
) -> Vec<Done> {
    #[cfg(feature = "threads")]
    return jobs.into_iter().collect::<Vec<_>>().into_par_iter().map(work).collect();
    #[cfg(not(feature = "threads"))]
    jobs.into_iter().map(work).collect()
}
