//! The results of the proof, converted for display in the editor.

use std::sync::Arc;

use pokemon_lib::{
    analysis::proof::{Reach, SoftLock, route_tiles::compute_route_tiles},
    content::{Content, Name},
    engine::Point,
    rules::{Progress, field::MapTile},
};

/// A map's name and a tile position on it.
pub type TileLocation = (Name, Point);

/// The tiles that a player can reach, if they are known.
#[derive(Clone, Default)]
pub enum Reachability {
    #[default]
    Pending,
    /// The pack has errors, so the proof did not run.
    Unknown,
    /// Includes the content that the proof ran on, whose ids differ from those of the edited content.
    Known(Arc<Content>, Arc<Reach>),
}

/// A soft-lock, with its maps identified by name.
pub struct SoftLockReport {
    /// The name that accepts it in the manifest, unless a new game cannot be won.
    pub name: Option<String>,
    /// The location and description of each step, from a new game to the irreversible step.
    pub route: Vec<(TileLocation, String)>,
    /// The tiles that the player walks along the route. A new path starts wherever the player is teleported.
    pub paths: Vec<Vec<TileLocation>>,
    /// The progress just before the last step.
    pub progress_before: Progress,
}

impl SoftLockReport {
    /// `content` must be the content that the proof ran on.
    pub fn new(content: &Content, soft_lock: SoftLock) -> Self {
        let to_location = |spot: MapTile| (content.get_reference(spot.map).name().clone(), spot.position);
        let route = soft_lock.route.iter().map(|step| (to_location(step.tile), step.describe(content))).collect();
        let paths = compute_route_tiles(content, &soft_lock)
            .into_iter()
            .map(|path| path.into_iter().map(to_location).collect())
            .collect();
        Self { name: soft_lock.name(content), route, paths, progress_before: soft_lock.before }
    }
}
