//! Types, moves, abilities, species and the items that shops sell.

use super::pack_writer::PackWriter;

const TYPE_COUNT: usize = 18;
const MOVES_PER_SCALE: usize = 200;
const ABILITIES_PER_SCALE: usize = 50;
/// Each family has two species: `species<2n>`, which evolves into `species<2n+1>`.
pub const FAMILIES_PER_SCALE: usize = 200;
const LEARNSET_LENGTH: usize = 12;
pub const SHOP_STOCK: &str = r#"["tonic", "orb"]"#;

pub fn write_battle_data(pack: &mut PackWriter) {
    for type_index in 0..TYPE_COUNT {
        let [strong, weak] = [1, 2].map(|offset| (type_index + offset) % TYPE_COUNT);
        let chart = format!(r#"strong_against: ["type{strong}"], weak_against: ["type{weak}"]"#);
        let text =
            format!(r##"(name: "Type {type_index}", colour: "#{:06x}", {chart})"##, pack.roll_in_range(0..1 << 24));
        pack.add_document(&format!("types/type{type_index}"), text);
    }
    for index in 0..MOVES_PER_SCALE * pack.scale {
        let (description, type_index, power) =
            (pack.generate_sentence(), index % TYPE_COUNT, 5 * pack.roll_in_range(8..20));
        let text = format!(
            "(\n    name: \"Move {index}\",\n    description: {description:?},\n    type: \"type{type_index}\",\n    power: {power},\n)\n"
        );
        pack.add_document(&format!("moves/move{index}"), text);
    }
    for index in 0..ABILITIES_PER_SCALE * pack.scale {
        let rule = format!(r#"(on: Attacking, when: [MoveType("type{}")], do: [Scale(120)])"#, index % TYPE_COUNT);
        let text = format!(r#"(name: "Knack {index}", description: {:?}, rules: [{rule}])"#, pack.generate_sentence());
        pack.add_document(&format!("abilities/ability{index}"), text);
    }
    for index in 0..2 * FAMILIES_PER_SCALE * pack.scale {
        write_species(pack, index);
    }
    write_item(pack, "tonic", "pocket: Medicine, price: 100, use: [Heal(60)]");
    write_item(pack, "orb", "pocket: Catching, price: 100, use: [Catch(15)]");
}

pub fn write_item(pack: &mut PackWriter, id: &str, fields: &str) {
    let text = format!("(name: {id:?}, description: {:?}, {fields})", pack.generate_sentence());
    pack.add_document(&format!("items/{id}"), text);
    pack.add_sample_asset("art/items/", id, ".png");
}

fn write_species(pack: &mut PackWriter, index: usize) {
    let (id, is_evolved) = (format!("species{index}"), index % 2 == 1);
    let stats = ["hp", "attack", "defense", "sp_attack", "sp_defense", "speed"];
    let base =
        stats.map(|stat| format!("{stat}: {}", pack.roll_in_range(45..65) + 25 * usize::from(is_evolved))).join(", ");
    let format_learnset_entry = |entry_index: usize| {
        format!(
            "        ({}, \"move{}\"),\n",
            1 + 4 * entry_index,
            (index / 2 + 7 * entry_index) % (MOVES_PER_SCALE * pack.scale)
        )
    };
    let learnset: String = (0..LEARNSET_LENGTH).map(format_learnset_entry).collect();
    let evolutions = if is_evolved { String::new() } else { format!("(into: \"species{}\", level: 24)", index + 1) };
    let text = format!(
        r#"(
    name: "Beast {index}",
    number: {},
    description: {:?},
    types: ["type{}"],
    base: ({base}),
    ability: "ability{}",
    learnset: [
{learnset}    ],
    evolutions: [{evolutions}],
)
"#,
        index + 1,
        pack.generate_sentence(),
        index / 2 % TYPE_COUNT,
        index % (ABILITIES_PER_SCALE * pack.scale),
    );
    pack.add_document(&format!("species/{id}"), text);
    for suffix in ["-front.png", "-back.png", "-icon.png"] {
        pack.add_sample_asset("art/creatures/", &id, suffix);
    }
    pack.add_sample_asset("sounds/cries/", &id, ".notes");
}
