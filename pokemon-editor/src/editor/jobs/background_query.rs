//! A slow computation on the content, which runs again off the UI thread whenever the content or its input changes.

use std::sync::Arc;

use eframe::egui::Context;
use pokemon_lib::content::Content;

use super::worker::Worker;

type QueryRequest<Input> = (Arc<Content>, Input);

/// A worker with its latest request and response cached.
pub struct BackgroundQuery<Input, Output> {
    worker: Option<Worker<QueryRequest<Input>, (Input, Output)>>,
    last_request: Option<QueryRequest<Input>>,
    last_response: Option<(Input, Output)>,
}

impl<Input, Output> Default for BackgroundQuery<Input, Output> {
    fn default() -> Self {
        Self { worker: None, last_request: None, last_response: None }
    }
}

impl<Input: Clone + PartialEq + Send + 'static, Output: Send + 'static> BackgroundQuery<Input, Output> {
    /// Returns the latest output of `compute` for `input`, and queues a new run if `content` or `input` has changed.
    /// The output may have been computed from older content.
    pub fn poll(
        &mut self,
        context: &Context,
        content: &Arc<Content>,
        input: Input,
        compute: fn(&Content, &Input) -> Output,
    ) -> Option<&Output> {
        let handle_request = move |(content, input): QueryRequest<Input>| {
            let output = compute(&content, &input);
            (input, output)
        };
        let worker = self.worker.get_or_insert_with(|| Worker::new(context, handle_request));
        if !self
            .last_request
            .as_ref()
            .is_some_and(|(last_content, last_input)| Arc::ptr_eq(last_content, content) && *last_input == input)
        {
            worker.submit(self.last_request.insert((content.clone(), input.clone())).clone());
        }
        self.last_response = worker.poll_response().or(self.last_response.take());
        self.last_response.as_ref().filter(|(response_input, _)| *response_input == input).map(|(_, answer)| answer)
    }
}
