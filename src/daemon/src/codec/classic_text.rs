//! The server's messages in the 2009 protocol, to the byte.

use std::sync::LazyLock;

use mariod_engine::{Grid, Level, Tally, World};

const COLUMNS: usize = 22;

/// For each byte, a space and its signed decimal digits; the last of the eight is their length.
static CELL_TEXTS: LazyLock<[[u8; 8]; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let (text, mut padded) = (format!(" {}", byte as i8), [0; 8]);
        padded[..text.len()].copy_from_slice(text.as_bytes());
        padded[7] = text.len() as u8;
        padded
    })
});

/// `O <may jump> <on ground> <cells> <x> <y> [<kind> <x> <y>]...`
pub(super) fn write_plain(world: &World, level: &Level, grid: &Grid, output: &mut Vec<u8>) {
    let mario = &world.mario;
    output.push(b'O');
    for flag in [mario.jump_ready, mario.grounded] {
        output.extend(if flag { &b" true"[..] } else { b" false" });
    }
    let (texts, mut end) = (&*CELL_TEXTS, output.len());
    output.resize(end + 5 * grid.bytes().len() + 8, 0);
    for row in grid.bytes().as_chunks::<COLUMNS>().0 {
        if *row == [0; COLUMNS] {
            output[end..end + 2 * COLUMNS].copy_from_slice([*b" 0"; COLUMNS].as_flattened());
            end += 2 * COLUMNS;
            continue;
        }
        for &cell in row {
            let text = &texts[usize::from(cell)];
            output[end..end + 8].copy_from_slice(text);
            end += usize::from(text[7]);
        }
    }
    output.truncate(end);
    let enemies = world.enemies(level).flat_map(|enemy| [enemy.kind.into(), enemy.x, enemy.y]);
    for number in [mario.x, mario.y].into_iter().chain(enemies) {
        output.push(b' ');
        write_as_java(number, output);
    }
}

/// `E<may jump><on ground><31 words> <checksum>`: one bit a cell, sent as if the words were UTF-16 text.
pub(super) fn write_compact(world: &World, level: &Level, grid: &Grid, output: &mut Vec<u8>) {
    let last_column = level.layout().exit.column - world.grid_origin(level).0;
    let mut words = [0u16; 31];
    for (index, &cell) in grid.bytes().iter().enumerate() {
        let is_set = cell != 0 && (index % COLUMNS) as i32 <= last_column;
        words[index / 16] |= u16::from(is_set) << (index % 16);
    }
    output.extend([b'E', b'0' + u8::from(world.mario.jump_ready), b'0' + u8::from(world.mario.grounded)]);
    for character in char::decode_utf16(words) {
        output.extend(character.unwrap_or('?').encode_utf8(&mut [0; 4]).as_bytes());
    }
    output.push(b' ');
    output.extend(itoa::Buffer::new().format(words.into_iter().map(u32::from).sum::<u32>()).as_bytes());
}

/// `FIT <status> <distance> <time left> <mode> <coins> `
pub(super) fn write_result(tally: &Tally, output: &mut Vec<u8>) {
    output.extend(format!("FIT {} ", tally.status as u8).as_bytes());
    write_as_java(f64::from(tally.distance), output);
    output.extend(format!(" {} {} {} ", tally.time_left, tally.size as u8, tally.coins).as_bytes());
}

/// Prints a number as Java does. The digits come from `ryu`, which breaks ties as Java does and `std` does not.
fn write_as_java<F: ryu::Float + Into<f64>>(number: F, output: &mut Vec<u8>) {
    let mut buffer = ryu::Buffer::new();
    let (text, size) = (buffer.format(number), number.into().abs());
    if size == 0.0 || (1e-3..1e7).contains(&size) {
        return output.extend(text.as_bytes());
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let digits = mantissa.replace('.', "");
    let leading_zeros = digits.len() - digits.trim_start_matches('0').len();
    let point = mantissa.find('.').unwrap_or(mantissa.len());
    let exponent = exponent.parse().unwrap_or(0) + point as i32 - leading_zeros as i32 - 1;
    let (first, rest) = digits.trim_matches('0').split_at(1);
    output.extend(format!("{sign}{first}.{rest:0<1}E{exponent}").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn java<F: ryu::Float + Into<f64>>(number: F) -> String {
        let mut output = Vec::new();
        write_as_java(number, &mut output);
        String::from_utf8(output).unwrap()
    }

    #[test]
    fn exact_ties_round_to_an_even_digit() {
        assert_eq!(java(17017.0_f32 / 64.0), "265.89062");
        assert_eq!(java(33005.0_f32 / 32.0), "1031.4062");
        assert_eq!(java(9373113.0_f64 / 16384.0), "572.0894165039062");
    }

    #[test]
    fn very_small_and_very_large_numbers_get_an_exponent() {
        let cases = [
            (0.0_f32, "0.0"),
            (-3.25, "-3.25"),
            (0.001, "0.001"),
            (4.775524e-4, "4.775524E-4"),
            (1e-4, "1.0E-4"),
            (-2.3841858e-7, "-2.3841858E-7"),
            (9999999.0, "9999999.0"),
            (1e7, "1.0E7"),
            (1.25e20, "1.25E20"),
        ];
        for (number, text) in cases {
            assert_eq!(java(number), text);
        }
    }
}
