// A dimensioned section through a flight of stairs.

const SECTION = { widest: 460, tallest: 250, left: 34, right: 56, top: 12, bottom: 40 };
const LEAST_STEP = 0.002; // Metres; a shorter segment is noise in the profile.
const TOLERANCE = 0.0001;

/** The segments of the profile that are risers or treads, each with its size and its check. */
function stepsOf(points, checks) {
  const checkOf = (measure) => checks.find((check) => check.measure === measure && check.permitted);
  return points.slice(1).flatMap((end, place) => {
    const start = points[place];
    const [run, rise] = [Math.abs(end[0] - start[0]), Math.abs(end[1] - start[1])];
    const isRiser = rise > run;
    const size = isRiser ? rise : run;
    const [side, bound] = checkOf(isRiser ? "stair.riser_height" : "stair.tread_depth")?.permitted.split(" ") ?? [];
    const broken = side === "min" ? size < bound - TOLERANCE : size > Number(bound) + TOLERANCE;
    return size < LEAST_STEP ? [] : [{ start, end, isRiser, size, broken }];
  });
}

function stairSection({ element, account, cause }) {
  const points = element.sketches.find(({ shape }) => shape === "section")?.points;
  if (!points || points.length < 2) return null;
  const box = boxOf([points.flat()]);
  const scale = Math.min(SECTION.widest / (box.width || 1), SECTION.tallest / (box.height || 1), 220);
  const [width, height] = [box.width * scale, box.height * scale];
  const [left, floor] = [SECTION.left, SECTION.top + height];
  const at = ([x, z]) => [left + width / 2 + (x - box.x) * scale, floor - height / 2 - (z - box.y) * scale];
  const size = (metres) => String(cause.rule.inches ? +(metres / 0.0254).toFixed(2) : Math.round(metres * 1000));
  const dimension = ({ start, end, isRiser, size: metres, broken }) => {
    const [[x1, y1], [x2, y2]] = [at(start), at(end)];
    const place = isRiser ? { x: Math.min(x1, x2) - 3, y: (y1 + y2) / 2 + 2 } : { x: (x1 + x2) / 2 + 3, y: y1 + 11 };
    const label = s(`text.${isRiser ? "riser" : "tread"}`, place, size(metres));
    return s(`g.${broken ? "broken" : ""}`, broken && s("path", { d: `M${x1} ${y1}L${x2} ${y2}` }), label);
  };
  const [right, profile] = [left + width, polyline(points.flatMap(at))];
  const overall = `M${left} ${floor + 12}v10m0-5H${right}m0-5v10M${right + 12} ${floor}h10m-5 0V${SECTION.top}m-5 0h10`;
  const frame = [right + SECTION.right, floor + SECTION.bottom];
  const drawing = s(
    `svg.stair-section.${cause.outcome}`,
    { width: frame[0], viewBox: `0 0 ${frame.join(" ")}`, role: "img", "aria-label": "Section through the flight" },
    s("path.body", { d: `${profile}H${right}V${floor}Z` }),
    s("path.profile", { d: profile }),
    s("path.overall", { d: overall }),
    s("text.tread.total", { x: left + width / 2, y: floor + 32 }, size(box.width)),
    s("text.total", { x: right + 22, y: floor - height / 2 }, size(box.height)),
    stepsOf(points, account.checks).map(dimension),
  );
  const unit = cause.rule.inches ? "inches" : "millimetres";
  return h("figure.section", drawing, h("figcaption", `Section: rises and goings in ${unit}`));
}
