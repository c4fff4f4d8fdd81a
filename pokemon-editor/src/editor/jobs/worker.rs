//! A background thread that handles requests, skipping all but the latest of those queued.

use std::{
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use eframe::egui::Context;

/// The handle to a worker thread. The thread exits once this is dropped and its pending work is done.
pub struct Worker<Request, Response> {
    requests: Sender<(u64, Request)>,
    responses: Receiver<(u64, Response)>,
    last_request_id: u64,
    last_response_id: u64,
}

impl<Request: Send + 'static, Response: Send + 'static> Worker<Request, Response> {
    pub fn new(context: &Context, mut handle_request: impl FnMut(Request) -> Response + Send + 'static) -> Self {
        let (requests, request_receiver) = channel();
        let (response_sender, responses) = channel();
        let context = context.clone();
        thread::spawn(move || {
            while let Ok(first) = request_receiver.recv() {
                let (request_id, request) = request_receiver.try_iter().last().unwrap_or(first);
                if response_sender.send((request_id, handle_request(request))).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self { requests, responses, last_request_id: 0, last_response_id: 0 }
    }

    pub fn submit(&mut self, request: Request) {
        self.last_request_id += u64::from(self.requests.send((self.last_request_id + 1, request)).is_ok());
    }

    pub fn is_busy(&self) -> bool {
        self.last_response_id < self.last_request_id
    }

    /// Returns the newest response received since the last call. If the worker is still busy, it is for an older
    /// request.
    pub fn poll_response(&mut self) -> Option<Response> {
        let (request_id, response) = self.responses.try_iter().last()?;
        self.last_response_id = request_id;
        Some(response)
    }

    /// Blocks until the latest request has been handled. Returns its response, unless that has already been taken.
    pub fn wait_for_response(&mut self) -> Option<Response> {
        let mut latest = None;
        while self.is_busy() {
            match self.responses.recv() {
                Ok((request_id, response)) => {
                    self.last_response_id = request_id;
                    latest = Some(response);
                }
                Err(_) => {
                    self.last_response_id = self.last_request_id;
                    latest = None;
                }
            }
        }
        latest
    }
}
