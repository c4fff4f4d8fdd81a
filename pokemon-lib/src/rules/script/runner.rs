//! The script interpreter. It runs until it has a request for its caller, and can be cloned at any point.

#![deny(clippy::wildcard_enum_match_arm)]

use super::state_op::Announcement;
use crate::{
    content::{
        Content, Name, ScriptId, SpeciesRef,
        locale::text,
        model::{
            Branch, Command, CommandClass, IfCommand, Movement, OpponentSpec, Presentation, Script, ScriptScreen,
            Speaker, StateOp,
        },
    },
    engine::RandomSource,
    rules::{battle::Outcome, progress::Progress},
};

/// The number of commands after which the runner yields for a tick. Nested calls can multiply, so a short script could
/// otherwise stall a frame.
const MAX_COMMANDS_PER_CALL: usize = 1000;

/// Whether any branch of `script` takes something from the player. A nested question has its own default answer.
fn takes_possessions(content: &Content, script: &Script) -> bool {
    let mut pending = vec![script];
    let mut called_ids = Vec::new();
    while let Some(script) = pending.pop() {
        for command in script.iter() {
            match command.classify() {
                CommandClass::State(op) if op.takes_possession() => return true,
                CommandClass::Branch(Branch::If(branch)) => pending.extend([&branch.then, &branch.otherwise]),
                CommandClass::Branch(Branch::Call(called_script)) if !called_ids.contains(&called_script.id()) => {
                    called_ids.push(called_script.id());
                    pending.push(&content[called_script]);
                }
                CommandClass::Speech(..)
                | CommandClass::Presentation(_)
                | CommandClass::State(_)
                | CommandClass::Movement(_)
                | CommandClass::Branch(_)
                | CommandClass::Screen(_) => {}
            }
        }
    }
    false
}

/// What a script needs its caller to do.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptRequest {
    /// Shows text, with its placeholders filled in. If `answers` is not empty, [`ScriptRunner::select_answer`] must
    /// follow.
    Speak {
        speaker: Option<String>,
        text: String,
        answers: Vec<String>,
    },
    /// Starts a battle. [`ScriptRunner::finish_battle`] must follow.
    Battle(OpponentSpec),
    /// A change to progress that the player should be told of.
    Announce(Announcement),
    Present(Presentation),
    Move(Movement),
    Open(ScriptScreen),
}

/// A running script. It holds its own copy of the commands, so edits to the content do not affect it.
#[derive(Clone, Debug, Default)]
pub struct ScriptRunner {
    frames: Vec<CallFrame>,
    /// The id of the NPC that owns the script. `speaker` is its name.
    owner_id: Option<Name>,
    speaker: Option<String>,
    /// The question or battle that is waiting for its result.
    pending_command: Option<Command>,
    /// The species of a `TakeCreature` that was refused, as it would have left no creature that can fight.
    deferred_take: Option<SpeciesRef>,
}

#[derive(Clone, Debug)]
struct CallFrame {
    script: Script,
    next_index: usize,
    called_script: Option<ScriptId>,
}

impl ScriptRunner {
    pub fn new(script: Script) -> Self {
        let mut runner = Self::default();
        runner.push_frame(&script, None);
        runner
    }

    /// Sets the `id` and the `name` of the NPC that owns the script.
    pub fn with_owner(self, id: Name, name: &str) -> Self {
        Self { owner_id: Some(id), speaker: (!name.is_empty()).then(|| name.to_owned()), ..self }
    }

    /// The id of the NPC that owns the script.
    pub fn owner_id(&self) -> Option<&Name> {
        self.owner_id.as_ref()
    }

    /// Runs until the next request. Returns `None` when the script has ended.
    pub fn run_until_request(
        &mut self,
        content: &Content,
        progress: &mut Progress,
        random: &mut impl RandomSource,
    ) -> Option<ScriptRequest> {
        for _ in 0..MAX_COMMANDS_PER_CALL {
            let command = self.fetch_command()?;
            if let Some(request) = self.execute_command(&command, content, progress, random) {
                return Some(request);
            }
        }
        Some(ScriptRequest::Present(Presentation::Wait(1)))
    }

    /// Advances past the next command, and returns it for [`execute_command`](Self::execute_command).
    pub fn fetch_command(&mut self) -> Option<Command> {
        while self.frames.pop_if(|frame| frame.next_index >= frame.script.len()).is_some() {}
        let frame = self.frames.last_mut()?;
        frame.next_index += 1;
        frame.script.get(frame.next_index - 1).cloned()
    }

    /// A key that is equal for two clones of a runner that are at the same command, whichever branches they took.
    pub fn get_position_key(&self) -> Vec<(usize, usize)> {
        self.frames.iter().map(|frame| (frame.script.as_ptr().addr(), frame.next_index)).collect()
    }

    /// Enters the `then` or the `else` script of `branch`.
    pub fn take_branch(&mut self, branch: &IfCommand, is_condition_met: bool) {
        self.push_frame(if is_condition_met { &branch.then } else { &branch.otherwise }, None);
    }

    /// Returns the index of the pending question's first answer that takes no item, money or creature, or else 0.
    pub fn find_default_answer(&self, content: &Content) -> usize {
        let Some(Command::Ask(_, answers)) = &self.pending_command else { return 0 };
        answers.iter().position(|(_, script)| !takes_possessions(content, script)).unwrap_or(0)
    }

    /// Enters the script of the answer at `index` to the pending question.
    pub fn select_answer(&mut self, index: usize) {
        if let Some(Command::Ask(_, answers)) = self.pending_command.take()
            && let Some((_, script)) = answers.get(index)
        {
            self.push_frame(script, None);
        }
    }

    /// Enters the script for the pending battle's `outcome`. Returns true if the script has ended in a defeat, after
    /// which the caller must move the player to [`Progress::get_respawn_position`]. Any defeat heals the party.
    pub fn finish_battle(&mut self, content: &Content, progress: &mut Progress, outcome: Outcome) -> bool {
        let Some(Command::Battle(battle)) = self.pending_command.take() else { return false };
        if outcome.is_defeat() {
            progress.heal_party(content);
            match &battle.lose {
                Some(script) => self.push_frame(script, None),
                None => self.frames.clear(),
            }
        } else if outcome != Outcome::Fled {
            if let OpponentSpec::Trainer(trainer) = battle.foe {
                progress.beaten.insert(trainer);
            }
            self.push_frame(&battle.win, None);
        }
        outcome.is_defeat() && battle.lose.is_none()
    }

    fn push_frame(&mut self, script: &Script, called_script: Option<ScriptId>) {
        self.frames.push(CallFrame { script: script.clone(), next_index: 0, called_script });
    }

    /// Executes a `command` from [`fetch_command`](Self::fetch_command).
    pub fn execute_command(
        &mut self,
        command: &Command,
        content: &Content,
        progress: &mut Progress,
        random: &mut impl RandomSource,
    ) -> Option<ScriptRequest> {
        match command.classify() {
            CommandClass::Speech(speaker, text) => Some(self.create_speech(speaker, text, &[], content, progress)),
            CommandClass::Presentation(presentation) => Some(ScriptRequest::Present(presentation)),
            CommandClass::State(op) => self.apply_state_op(op, content, progress, random).map(ScriptRequest::Announce),
            CommandClass::Movement(movement) => Some(ScriptRequest::Move(movement)),
            CommandClass::Screen(screen) => {
                progress.finished |= screen == ScriptScreen::Ending;
                Some(ScriptRequest::Open(screen))
            }
            CommandClass::Branch(Branch::Ask(question, answers)) => {
                self.pending_command = Some(command.clone());
                Some(self.create_speech(Speaker::Owner, question, answers, content, progress))
            }
            CommandClass::Branch(Branch::Battle(battle)) => {
                self.pending_command = Some(command.clone());
                Some(ScriptRequest::Battle(battle.foe.clone()))
            }
            CommandClass::Branch(Branch::If(branch)) => {
                self.take_branch(branch, progress.is_condition_met(content, &branch.when));
                None
            }
            CommandClass::Branch(Branch::Call(script)) => {
                // A script that is already running is not called again, so nothing recurses.
                if self.frames.iter().all(|frame| frame.called_script != Some(script.id())) {
                    self.push_frame(&content[script], Some(script.id()));
                }
                None
            }
            CommandClass::Branch(Branch::Stop) => {
                self.frames.clear();
                None
            }
        }
    }

    fn create_speech(
        &self,
        speaker: Speaker,
        text: &str,
        answers: &[(String, Script)],
        content: &Content,
        progress: &Progress,
    ) -> ScriptRequest {
        let fill_text = |text: &str| fill_placeholders(text, content, progress);
        let speaker = match speaker {
            Speaker::Owner => self.speaker.as_deref(),
            Speaker::Named(name) => Some(name),
            Speaker::Narrator => None,
        };
        let answers = answers.iter().map(|(answer, _)| fill_text(answer)).collect();
        ScriptRequest::Speak { speaker: speaker.map(fill_text), text: fill_text(text), answers }
    }

    /// Applies `op`. Taking the last creature that can fight is deferred until the script gives another.
    fn apply_state_op(
        &mut self,
        op: StateOp,
        content: &Content,
        progress: &mut Progress,
        random: &mut impl RandomSource,
    ) -> Option<Announcement> {
        if matches!(op, StateOp::GiveCreature(_))
            && let Some(slot) = self.deferred_take.take().and_then(|species| progress.find_party_slot(&species))
        {
            // This command runs again after the announcement.
            self.frames.last_mut()?.next_index -= 1;
            return Some(Announcement::GaveCreature(progress.party.remove(slot)));
        }
        let announcement = progress.apply_state_op(op, content, random);
        if let StateOp::TakeCreature(species) = op
            && announcement.is_none()
            && progress.find_party_slot(species).is_some()
        {
            self.deferred_take = Some(species.clone());
        }
        announcement
    }
}

/// The placeholders that [`fill_placeholders`] knows, besides counters.
pub const BUILT_IN_PLACEHOLDERS: [&str; 5] = ["player", "lead", "money", "caught", "score"];

/// Fills in `{player}`, `{lead}`, `{money}`, `{caught}`, `{score}`, and any counter by its name.
pub fn fill_placeholders(text: &str, content: &Content, progress: &Progress) -> String {
    text::fill_template(text, |name| match name {
        "player" => Some(progress.name.clone()),
        "lead" => Some(
            progress.party.iter().find(|lead| lead.egg.is_none()).map_or("", |lead| lead.get_name(content)).to_owned(),
        ),
        "money" => Some(progress.money.to_string()),
        "caught" => Some(progress.caught.len().to_string()),
        "score" => Some(progress.arcade_best.to_string()),
        counter => content.manifest().counters.contains_key(counter).then(|| progress.get_counter(counter).to_string()),
    })
}
