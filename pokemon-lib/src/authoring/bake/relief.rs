//! Derives a rounded height field from a flat silhouette, and lights it from the top left.
//!
//! Only `+`, `-`, `*`, `/` and square roots are used. They round identically on every platform, so baked art is
//! reproducible.

/// The direction of the light, as a unit vector.
const LIGHT_DIRECTION: [f32; 3] = [-0.497_79, -0.647_13, 0.577_44];

/// A grid of values in row-major order.
pub struct ScalarField {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl ScalarField {
    /// The value at (`x`, `y`), with the coordinates clamped to the grid.
    fn get_clamped(&self, x: isize, y: isize) -> f32 {
        self.values
            [y.clamp(0, self.height as isize - 1) as usize * self.width + x.clamp(0, self.width as isize - 1) as usize]
    }

    /// Applies `filter` to every row, then to every column.
    fn filter_both_axes(&mut self, filter: impl Fn(&[f32]) -> Vec<f32>) {
        for _ in 0..2 {
            let mut transposed = vec![0.0; self.values.len()];
            for (y, row) in self.values.chunks(self.width).enumerate() {
                for (x, value) in filter(row).into_iter().enumerate() {
                    transposed[x * self.height + y] = value;
                }
            }
            *self = Self { width: self.height, height: self.width, values: transposed };
        }
    }

    /// The mean of each block of `factor` by `factor` values.
    pub fn downsample(&self, factor: usize) -> Vec<f32> {
        let mut means = vec![0.0; self.values.len() / (factor * factor)];
        for (y, row) in self.values.chunks(self.width).enumerate() {
            for (mean, samples) in means[y / factor * (self.width / factor)..].iter_mut().zip(row.chunks(factor)) {
                *mean += samples.iter().sum::<f32>() / (factor * factor) as f32;
            }
        }
        means
    }
}

/// The light intensity at each point of the silhouette `coverage`, from -1 to 1.
pub fn compute_lighting(coverage: &ScalarField) -> ScalarField {
    let ScalarField { width, height, .. } = *coverage;
    let max_squared_distance = (width * width + height * height) as f32;
    let values =
        coverage.values.iter().map(|&fraction| if fraction > 0.5 { max_squared_distance } else { 0.0 }).collect();
    let mut relief = ScalarField { width, height, values };
    relief.filter_both_axes(compute_squared_distances);
    let radius = relief.values.iter().fold(1.0_f32, |maximum, &depth| maximum.max(depth)).sqrt();
    for value in &mut relief.values {
        let depth = value.sqrt();
        *value = (depth * (2.0 * radius - depth)).max(0.0).sqrt();
    }
    // Three box blurs approximate a Gaussian whose standard deviation is a quarter of the radius.
    let blur_radius = ((radius * radius / 4.0 + 1.0).sqrt() / 2.0) as usize;
    relief.filter_both_axes(|row| {
        apply_box_blur(&apply_box_blur(&apply_box_blur(row, blur_radius), blur_radius), blur_radius)
    });
    let compute_light = |index: usize| {
        let (x, y) = ((index % width) as isize, (index / width) as isize);
        let (dx, dy) = (
            (relief.get_clamped(x + 1, y) - relief.get_clamped(x - 1, y)) / 2.0,
            (relief.get_clamped(x, y + 1) - relief.get_clamped(x, y - 1)) / 2.0,
        );
        (LIGHT_DIRECTION[2] - dx * LIGHT_DIRECTION[0] - dy * LIGHT_DIRECTION[1]) / (dx * dx + dy * dy + 1.0).sqrt()
    };
    ScalarField { width, height, values: (0..width * height).map(compute_light).collect() }
}

/// One axis of an exact Euclidean distance transform.
fn compute_squared_distances(row: &[f32]) -> Vec<f32> {
    let find_minimum = |position: usize| {
        let mut minimum = row[position];
        let mut distance = 1;
        while ((distance * distance) as f32) < minimum && distance < row.len() {
            for other in [position.checked_sub(distance), Some(position + distance)]
                .into_iter()
                .flatten()
                .filter_map(|index| row.get(index))
            {
                minimum = minimum.min(other + (distance * distance) as f32);
            }
            distance += 1;
        }
        minimum
    };
    (0..row.len()).map(find_minimum).collect()
}

fn apply_box_blur(row: &[f32], blur_radius: usize) -> Vec<f32> {
    let get_sample = |index: isize| f64::from(row[index.clamp(0, row.len() as isize - 1) as usize]);
    let blur_radius = blur_radius as isize;
    let mut sum: f64 = (-blur_radius - 1..blur_radius).map(get_sample).sum();
    let slide = |index: isize| {
        sum += get_sample(index + blur_radius) - get_sample(index - blur_radius - 1);
        (sum / (2 * blur_radius + 1) as f64) as f32
    };
    (0..row.len() as isize).map(slide).collect()
}
