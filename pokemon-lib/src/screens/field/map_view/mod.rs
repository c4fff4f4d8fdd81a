//! Map rendering for the field, the editor and image export.

mod layers;
mod render;
mod sprites;

pub use layers::MapView;
pub use render::{MapImage, RenderDetail, render_map_image};
pub use sprites::{CharacterSprite, SpriteBatch};
