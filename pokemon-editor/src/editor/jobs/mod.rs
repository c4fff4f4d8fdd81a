//! Work that runs off the UI thread: workers, batch jobs, cached queries, the file watcher and the recovery writer.

pub(super) mod background_query;
pub(super) mod batch_job;
pub(super) mod file_sync;
pub(super) mod worker;
