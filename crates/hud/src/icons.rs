//! The tools' pictures: pixel art drawn as rectangles, so that it is sharp at any display scale.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, vec2};
use ejecta_session::game::tools::Tool;

const SIDE: usize = 14;

/// Rows from the top. Each letter is a colour of [`ink`].
type Picture = [&'static str; SIDE];

#[rustfmt::skip]
fn picture(tool: Tool) -> Picture {
    match tool {
        Tool::Drill => [
            "              ",
            "              ",
            " yyyyyyy      ",
            "yyyyyyyygg    ",
            "ydydyyyyggwswW",
            "oooooooodd    ",
            " ooooooo      ",
            "  gggr        ",
            "  ggg         ",
            " ggg          ",
            " ggg          ",
            "yyyyyy        ",
            "oooooo        ",
            "              ",
        ],
        Tool::Rifle => [
            "              ",
            "              ",
            "              ",
            "    bgggb     ",
            "     g g     s",
            "nn sssssssssss",
            "nnnggggnnnng  ",
            "nnnmmggmmm    ",
            "mm mm gg      ",
            "m  mm  gg     ",
            "       gg     ",
            "              ",
            "              ",
            "              ",
        ],
        Tool::Rocket => [
            "           rrr",
            "         Wrrrr",
            "        WWWrrr",
            "       WWWWWr ",
            "      WWbbWws ",
            "   rrWWWbbws  ",
            "  rrWWWWWws   ",
            " rr WWWWws    ",
            "    gWWws     ",
            "   oygwsr     ",
            "  oyyo rr     ",
            "  oyo  rr     ",
            " ooo   r      ",
            "o             ",
        ],
        Tool::Bomb => [
            "           y  ",
            "        nnyWy ",
            "       n   o  ",
            "     sss      ",
            "    ggggg     ",
            "  ggggggggg   ",
            "  ggWwggggg   ",
            " ggWwgggggdd  ",
            " ggwggggggdd  ",
            " gggggggggdd  ",
            "  gggggggdd   ",
            "  gggggdddd   ",
            "    ddddd     ",
            "              ",
        ],
        Tool::Meteors => [
            "         r   r",
            "       rr  rr ",
            "      ro  oo  ",
            "    rooo ooo r",
            "   rooyooyo r ",
            "  ooyyyyyo or ",
            " oyyyyyyyooo  ",
            " ynnnnyyyyo   ",
            "onnmnnnyyor   ",
            "onnnnnnyoo    ",
            "onnnmnmyor    ",
            "omnnnmmyo     ",
            " ommmmoo      ",
            "  oooo        ",
        ],
        Tool::BallBrush => [
            "              ",
            "     LLLL     ",
            "   LLLLLLCC   ",
            "  LLWLLLLCCC  ",
            "  LWLLLLLCCC  ",
            " LLLLLLLCCCCD ",
            " LLLLLLCCCCCD ",
            " CLLLCCCCCCDD ",
            " CCCCCCCCCCDD ",
            "  CCCCCCCCDD  ",
            "  CCCCCCDDDD  ",
            "   DDDDDDDD   ",
            "     DDDD     ",
            "              ",
        ],
        Tool::BoxBrush => [
            "              ",
            "      LL      ",
            "    LLLLLL    ",
            "  LLLLLLLLLL  ",
            " CCLLLLLLLLDD ",
            " CCCCLLLLDDDD ",
            " CCCCCCDDDDDD ",
            " CCCCCCDDDDDD ",
            " CCCCCCDDDDDD ",
            " CCCCCCDDDDDD ",
            "  CCCCCDDDDD  ",
            "    CCCDDD    ",
            "      CD      ",
            "              ",
        ],
        Tool::Blueprint => [
            "              ",
            "BBBBBBBBBBBBBB",
            "BBBBBBWWBBBBBB",
            "BBBBBWBBWBBBBB",
            "BBBBWBBBBWBBBB",
            "BBBWBBBBBBWBBB",
            "BBWWWWWWWWWWBB",
            "BBBWBBBBBBWBBB",
            "BBBWBBbbBBWBBB",
            "BBBWBBbbBBWBBB",
            "BBBWWWWWWWWBBB",
            "BBBBBBBBBBBBBB",
            "BBBBBBBBBBBBBB",
            "              ",
        ],
        Tool::Eraser => [
            "              ",
            "        pp    ",
            "       pppp   ",
            "      pppppp  ",
            "     pppppppp ",
            "    Wpppppppr ",
            "   WWWpppppr  ",
            "  WWWWWpppr   ",
            " WWWWWWWpr    ",
            " wWWWWWWw     ",
            "  wWWWWw      ",
            "   wwww s s s ",
            "              ",
            "              ",
        ],
        Tool::Charge => [
            "        yy    ",
            "       y  y   ",
            "      y       ",
            "  nn  nn  nn  ",
            " prrrprrrprrr ",
            " prrrprrrprrr ",
            " dddggggggddd ",
            " dddgbbbbgddd ",
            " prrgbbWbgrrr ",
            " prrggggggrrr ",
            " prrrprrrprrr ",
            " dddddddddddd ",
            " prrrprrrprrr ",
            "              ",
        ],
    }
}

/// `L`, `C` and `D` are the brush's colour: lit, as it is, and in shade.
fn ink(letter: char, brush: Color32) -> Option<Color32> {
    let [red, green, blue] = match letter {
        'W' => [250, 250, 250],
        'w' => [206, 211, 220],
        's' => [158, 166, 180],
        'g' => [106, 114, 130],
        'd' => [70, 76, 90],
        'y' => [255, 208, 72],
        'o' => [245, 144, 44],
        'r' => [222, 72, 60],
        'p' => [248, 134, 144],
        'n' => [176, 120, 72],
        'm' => [124, 80, 50],
        'b' => [128, 204, 250],
        'B' => [48, 108, 200],
        'L' => return Some(brush.lerp_to_gamma(Color32::WHITE, 0.35)),
        'C' => return Some(brush),
        'D' => return Some(brush.lerp_to_gamma(Color32::BLACK, 0.3)),
        _ => return None,
    };
    Some(Color32::from_rgb(red, green, blue))
}

/// Draws a tool's picture around `centre`, about `size` points large. Each dot covers whole pixels.
pub(crate) fn paint(painter: &Painter, tool: Tool, centre: Pos2, size: f32, brush: Color32) {
    let scale = painter.pixels_per_point();
    let dot = (size * scale / SIDE as f32).round().max(1.0) / scale;
    let corner = ((centre - Vec2::splat(dot * SIDE as f32 / 2.0)) * scale).round() / scale;
    let mut mesh = Mesh::default();
    for (y, row) in picture(tool).into_iter().enumerate() {
        for (x, letter) in row.chars().enumerate() {
            if let Some(colour) = ink(letter, brush) {
                let min = corner + vec2(x as f32, y as f32) * dot;
                mesh.add_colored_rect(Rect::from_min_size(min, Vec2::splat(dot)), colour);
            }
        }
    }
    painter.add(mesh);
}

/// The window's icon: its side in pixels, and its RGBA bytes.
pub fn window_icon() -> (u32, Vec<u8>) {
    const DOT: usize = 4;
    let rows = picture(Tool::Meteors);
    let pixel = |x: usize, y: usize| {
        ink(rows[y / DOT].as_bytes()[x / DOT].into(), Color32::BLACK).unwrap_or_default().to_array()
    };
    let side = SIDE * DOT;
    (side as u32, (0..side * side).flat_map(|index| pixel(index % side, index / side)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_picture_is_square_and_uses_known_colours() {
        for row in Tool::ALL.into_iter().flat_map(picture) {
            assert_eq!(row.len(), SIDE, "{row:?}");
            assert!(
                row.chars().all(|letter| letter == ' ' || ink(letter, Color32::RED).is_some()),
                "{row:?}"
            );
        }
    }
}
