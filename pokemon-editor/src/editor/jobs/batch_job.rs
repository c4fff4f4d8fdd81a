//! A cancellable background job that produces its results one at a time.

use std::{
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError, channel},
    },
    thread,
};

use eframe::egui::Context;
use pokemon_lib::analysis::simulation::SimulationMonitor;

/// A background job and the results received from it so far. Dropping it cancels the job.
pub struct BatchJob<T> {
    pub results: Vec<T>,
    receiver: Receiver<T>,
    cancellation: Arc<SimulationMonitor>,
    is_finished: bool,
}

impl<T: Send + 'static> BatchJob<T> {
    /// Runs `work` on a new thread. `work` passes each result to its callback, which returns whether to continue.
    pub fn start(
        context: &Context,
        work: impl FnOnce(&SimulationMonitor, &dyn Fn(T) -> bool) + Send + 'static,
    ) -> Self {
        let (sender, receiver) = channel();
        let cancellation = Arc::<SimulationMonitor>::default();
        let context = context.clone();
        let batch = Self { results: Vec::new(), receiver, cancellation: cancellation.clone(), is_finished: false };
        thread::spawn(move || {
            work(&cancellation, &|result| {
                let should_continue = !cancellation.is_stopped() && sender.send(result).is_ok();
                context.request_repaint();
                should_continue
            });
            drop(sender);
            context.request_repaint();
        });
        batch
    }

    /// Appends newly received results to `results`. Returns whether there were any.
    pub fn poll_results(&mut self) -> bool {
        let previous_count = self.results.len();
        loop {
            match self.receiver.try_recv() {
                Ok(result) => self.results.push(result),
                Err(error) => {
                    self.is_finished = error == TryRecvError::Disconnected;
                    return self.results.len() > previous_count;
                }
            }
        }
    }

    pub fn is_running(&self) -> bool {
        !self.is_finished && !self.cancellation.is_stopped()
    }

    pub fn cancel(&self) {
        self.cancellation.stop();
    }
}

impl<T> Drop for BatchJob<T> {
    fn drop(&mut self) {
        self.cancellation.stop();
    }
}
