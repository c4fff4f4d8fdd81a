//! The state stack. Only the top state updates, and it requests a transition by returning a [`Step`].

use dyn_clone::DynClone;
use serde::Serialize;

use super::{graphics::painter::Painter, input::buttons::Presses};

/// The associated types that all states on one stack share.
pub trait StateTypes: Sized + 'static {
    /// The shared data that every state can read and modify.
    type Context;
    /// Identifies a state to create, so that states do not depend on each other's types.
    type Route;
    /// The result that a popped state returns to the state below it.
    type Reply;
}

/// Creates the state for a route.
pub type StateFactory<S> = fn(<S as StateTypes>::Route, &mut <S as StateTypes>::Context) -> Box<dyn State<S>>;

/// One screen, or one layer of a screen.
pub trait State<S: StateTypes>: DynClone + Send + Sync {
    /// A short lower-case name, for tests and tools.
    fn name(&self) -> &'static str;

    /// Runs when the state is pushed. The returned step is applied immediately.
    fn enter(&mut self, _context: &mut S::Context) -> Step<S> {
        Step::Stay
    }

    /// Runs when the state is removed from the stack, by any kind of step.
    fn exit(&mut self, _context: &mut S::Context) {}

    /// Runs once per tick while the state is on top.
    fn update(&mut self, context: &mut S::Context, presses: &Presses) -> Step<S>;

    /// Runs when the state above has popped, with its reply. It receives no input, so one press never acts in two
    /// states.
    fn resume(&mut self, _context: &mut S::Context, _reply: S::Reply) -> Step<S> {
        Step::Stay
    }

    /// Draws the state. The stack draws from the topmost opaque state upward.
    fn draw(&self, context: &S::Context, painter: &mut dyn Painter);

    /// Whether the state covers the screen, so that those below need not be drawn.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Whether external code, such as an editor, may modify the context now. Changes are deferred until every state
    /// returns true.
    fn is_settled(&self) -> bool {
        true
    }

    /// Runs on every state after external code has modified the context.
    fn refresh(&mut self, _context: &mut S::Context) {}

    /// Returns the text and choices that the state is presenting to the player.
    fn read(&self, _context: &S::Context) -> Reading {
        Reading::default()
    }
}

/// A stack transition that a state requests. A state can remove only itself, or all states.
pub enum Step<S: StateTypes> {
    /// Leaves the stack unchanged.
    Stay,
    /// Pushes the state for the route on top of this one.
    Push(S::Route),
    /// Replaces this state with the state for the route.
    Replace(S::Route),
    /// Removes all states, then pushes the state for the route.
    Reset(S::Route),
    /// Removes this state and passes the reply to the state below. It has no effect on the bottom state.
    Pop(S::Reply),
}

/// A state's text and choices as data, for screen readers, tests and bots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reading {
    /// The message or prompt on screen, if any.
    pub text: Option<String>,
    /// The labels of the active menu. It is empty if there is no menu.
    pub menu: Vec<String>,
    /// The index in `menu` of the selected entry.
    pub cursor: Option<usize>,
    /// Whether keys should reach the game as text and key names instead of as buttons.
    pub typing: bool,
    /// Whether the state is playing an animation or sequence instead of waiting for input.
    pub busy: bool,
    /// The visible bars, such as each side's HP in a battle.
    pub gauges: Vec<Gauge>,
}

/// The values of a bar on screen, such as a creature's HP bar.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Gauge {
    /// The name displayed with the bar.
    pub label: String,
    /// The level displayed beside `label`.
    pub level: u8,
    /// The displayed amount, from 0 to `max`.
    pub value: u32,
    /// The amount at which the bar is full.
    pub max: u32,
}

impl Reading {
    /// Returns the reading with its `text` replaced.
    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }
}

/// A stack of states, ordered from bottom to top. It is never empty.
pub struct StateStack<S: StateTypes> {
    states: Vec<Box<dyn State<S>>>,
    create_state: StateFactory<S>,
}

impl<S: StateTypes> StateStack<S> {
    /// Creates a stack that holds the state for `route`. `create_state` also creates the state for every later route.
    pub fn new(create_state: StateFactory<S>, route: S::Route, context: &mut S::Context) -> Self {
        let mut stack = Self { states: Vec::new(), create_state };
        stack.apply_step(Step::Push(route), context);
        stack
    }

    /// Updates the top state and applies the resulting transitions.
    pub fn update(&mut self, context: &mut S::Context, presses: &Presses) {
        if let Some(top) = self.states.last_mut() {
            let step = top.update(context, presses);
            self.apply_step(step, context);
        }
    }

    /// Pushes a `state` that the host created, which needs no route.
    pub fn push(&mut self, state: Box<dyn State<S>>, context: &mut S::Context) {
        let step = self.enter_state(state, context);
        self.apply_step(step, context);
    }

    /// Applies `step` as if the top state had returned it, then any steps that `enter` and `resume` return.
    pub fn apply_step(&mut self, mut step: Step<S>, context: &mut S::Context) {
        loop {
            let depth = self.states.len();
            step = match step {
                Step::Stay => return,
                Step::Push(route) => self.truncate_and_push(depth, route, context),
                Step::Replace(route) => self.truncate_and_push(depth.saturating_sub(1), route, context),
                Step::Reset(route) => self.truncate_and_push(0, route, context),
                Step::Pop(_) if depth <= 1 => return,
                Step::Pop(reply) => {
                    self.truncate(depth - 1, context);
                    self.states[depth - 2].resume(context, reply)
                }
            };
        }
    }

    /// Draws the topmost opaque state and the states above it, from bottom to top.
    pub fn draw(&self, context: &S::Context, painter: &mut dyn Painter) {
        let first_visible_index = self.states.iter().rposition(|state| state.is_opaque()).unwrap_or(0);
        for state in &self.states[first_visible_index..] {
            state.draw(context, painter);
        }
    }

    /// Calls [`State::refresh`] on every state, from bottom to top.
    pub fn refresh(&mut self, context: &mut S::Context) {
        for state in &mut self.states {
            state.refresh(context);
        }
    }

    /// The states, bottom to top.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &(dyn State<S> + 'static)> {
        self.states.iter().map(Box::as_ref)
    }

    fn truncate_and_push(&mut self, depth: usize, route: S::Route, context: &mut S::Context) -> Step<S> {
        self.truncate(depth, context);
        let state = (self.create_state)(route, context);
        self.enter_state(state, context)
    }

    fn enter_state(&mut self, mut state: Box<dyn State<S>>, context: &mut S::Context) -> Step<S> {
        let step = state.enter(context);
        self.states.push(state);
        step
    }

    fn truncate(&mut self, depth: usize, context: &mut S::Context) {
        for mut state in self.states.drain(depth..).rev() {
            state.exit(context);
        }
    }
}

impl<S: StateTypes> Clone for StateStack<S> {
    fn clone(&self) -> Self {
        Self {
            states: self.states.iter().map(|state| dyn_clone::clone_box(state.as_ref())).collect(),
            create_state: self.create_state,
        }
    }
}
