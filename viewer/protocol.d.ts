// The messages of docs/protocol.md, the scene's values of docs/scene.md, and the handles.

export type Vec3 = [number, number, number];
/** Width and height in device pixels. */
export type Size = [number, number];
/** Low and high x, then y, then z. */
export type Bounds = [number, number, number, number, number, number];
export type Color = number[] | string;

// Cameras

/** What it leaves out, the server chooses. */
export interface Camera {
  position?: Vec3;
  look_at?: Vec3;
  up?: Vec3;
  from?: Vec3;
  view?: string;
  fov?: number;
  orthographic?: boolean;
  /** Only for an orthographic camera. */
  height?: number;
  zoom?: number;
  azimuth?: number;
}

export interface FullCamera extends Camera {
  position: Vec3;
  look_at: Vec3;
  up: Vec3;
  fov: number;
}

/** As in weft/projection.h. */
export interface Projection {
  eye: Vec3;
  right: Vec3;
  up: Vec3;
  forward: Vec3;
  orthographic: boolean;
  focal: number;
  near_z: number;
  far_z: number;
  /** Pixels to the right and down. */
  shift: [number, number];
}

// Scenes

export type DataSpec = string | {path: string, [key: string]: unknown};

export type Seeds =
  | Vec3[]
  | {shape: 'line', from: Vec3, to: Vec3, count?: number}
  | {shape: 'plane', center: Vec3, u: Vec3, v: Vec3, count?: number}
  | {shape: 'sphere', center: Vec3, radius: number, count?: number}
  | {shape: 'patch', patches: string[], count?: number};

export interface Layer {
  type?: string;
  visible?: boolean;
  data?: DataSpec;
  transform?: number[] | number[][] | {scale?: number | Vec3, rotate?: Vec3, translate?: Vec3};
  zones?: string[];
  color?: Color | {field: string};
  component?: string | number;
  /** A name, or stops as `[value, r, g, b]`. */
  colormap?: string | number[][];
  range?: [number, number];
  log?: boolean;
  interpolate?: boolean;
  shade?: boolean;
  opacity?: number | number[][];
  representation?: 'surface' | 'wireframe' | 'points';
  edges?: boolean;
  edge_color?: Color;
  line_width?: number;
  point_size?: number;
  patches?: string[];
  origin?: Vec3;
  normal?: Vec3;
  field?: string;
  values?: number[];
  between?: [number | null, number | null];
  invert?: boolean;
  count?: number;
  scale?: number;
  opacity_scale?: number;
  unit_distance?: number;
  step?: number;
  mode?: 'blend' | 'maximum';
  gradient_opacity?: number[][];
  regions?: {value: number[], gradient: number[], color: Color, opacity: number}[];
  seeds?: Seeds;
  duration?: number;
  direction?: 'forward' | 'backward' | 'both';
  radius?: number;
  emitters?: Seeds[];
  lifetime?: number;
  /** An edit may say 'now', which the server turns into a number. */
  steps?: number | 'now';
  pool?: number;
}

/** Without its layers. */
export interface Scene {
  data?: DataSpec;
  time?: number | string;
  size?: Size;
  samples?: number;
  background?: Color;
  transparent?: boolean;
  annotations?: boolean;
  camera?: Camera | string;
}

/** A JSON merge patch, in which null restores a default. */
export type Patch<T> = {[Key in keyof T]?: T[Key] | null};

// From the client

export interface Settings {
  name?: string;
  mode?: 'auto' | 'lossless';
  h264?: boolean;
  depth?: boolean;
  stereo?: number;
  statistics?: boolean;
}

export interface View {
  type: 'view';
  input: number;
  size: Size;
  camera?: Camera;
}

/** A message that gets no answer. */
export type Notice =
  | ({type: 'settings'} & Settings)
  | View
  | {type: 'received', bytes: number}
  | {type: 'shown', frame: number, decode_ms: number}
  | {type: 'play', playing: boolean}
  | {type: 'ready' | 'swapped', frame: number};

export type Edit =
  | {set: Patch<Scene>}
  | {layer: number, set: Patch<Layer>}
  | {add: Layer}
  | {remove: number};

/** Without its `id`. */
export type Request =
  | ({type: 'edit'} & Edit)
  | {type: 'follow', client: number | null}
  | {type: 'drive', driving: boolean}
  | {type: 'pick', pixel: [number, number]}
  | {type: 'probe', layer: number, from: Vec3, to: Vec3, count: number, fields: string[]}
  | {type: 'histogram', layer: number, field: string, bins: number, component?: string | number}
  | {type: 'picture', size: Size, samples?: number}
  | {type: 'scene'}
  | {type: 'ping'};

export interface FieldValues {
  name: string;
  components: number;
  values: (number | null)[];
}

/** By the type of the request. */
export interface Answers {
  edit: unknown;
  follow: unknown;
  drive: unknown;
  pick: {position: Vec3, layer: number, fields: FieldValues[]} | null;
  probe: {fields: FieldValues[]};
  histogram: {range: [number, number] | null, counts: number[]};
  picture: Blob;
  scene: string;
  ping: unknown;
}

// From the server

export interface Limits {
  view_side: number;
  view_pixels: number;
  picture_side: number;
  picture_pixels: number;
  probe_count: number;
}

export interface Screen {
  name: string;
  size: Size;
}

export interface Pose {
  position: Vec3;
  orientation: [number, number, number, number] | null;
}

export interface Welcome {
  type: 'welcome';
  protocol: number;
  client: number;
  may_edit: boolean;
  /** Only for those who may edit. */
  view_token?: string;
  ranks: number;
  /** Stops as `[position, r, g, b]`. */
  colormaps: Record<string, number[][]>;
  views: Record<string, {from: Vec3, up: Vec3}>;
  limits: Limits;
  /** Only with a display. */
  wall?: {screens: Screen[], head: Pose, eye_distance: number};
  /** A wall's window gets only this and `protocol`. */
  screen?: Screen;
}

export type Completeness = 'waiting' | 'approximate' | 'partial' | 'incomplete' | 'full';

export interface LayerState {
  id: number;
  layer: Layer;
  chosen: Layer | null;
  completeness: Completeness;
  /** An index into the state's `data`. */
  data: number | null;
  bounds: Bounds | null;
}

export interface Field {
  name: string;
  association: string;
  components: number;
}

export interface DataState {
  spec: DataSpec;
  kind: 'grid' | 'cells' | 'lattice' | 'mesh';
  format: string;
  cells: number;
  bounds: Bounds;
  patches: string[];
  zones: string[];
  fields: Field[];
}

export interface State {
  type: 'state';
  revision: number;
  finished: boolean;
  playing: boolean;
  scene: Scene;
  layers: LayerState[];
  data: DataState[];
  times: number[];
  time: number | null;
  bounds: Bounds;
}

export interface Client {
  id: number;
  name: string;
  may_edit: boolean;
  follows: number | null;
  drives: boolean;
}

export interface Load {
  render_ms: number;
  composite_ms: number;
  triangles: number;
}

export interface ServerStatistics {
  draw_ms: number;
  code_ms: number;
  encoder: string;
  link_bits: number;
  round_trip_ms: number;
  loads?: Load[];
}

export interface Part {
  kind: 'h264' | 'jpeg' | 'tiles' | 'sticker' | 'png';
  bytes: number;
  eye?: number;
  left?: number;
  top?: number;
  turns?: boolean;
}

export interface FrameHeader {
  type: 'frame';
  frame: number;
  input: number;
  revision: number;
  at_rest: boolean;
  size: Size;
  camera: FullCamera;
  projections: Projection[];
  parts: Part[];
  new_stickers?: boolean;
  statistics: ServerStatistics;
}

export interface ScreenHeader {
  type: 'screen';
  frame: number;
  revision: number;
  at_rest: boolean;
  size: Size;
  camera: FullCamera;
  head: Pose;
  parts: Part[];
  statistics: {draw_ms: number, code_ms: number};
}

export interface PictureHeader {
  type: 'picture';
  id: number;
  parts: Part[];
}

export interface Parcel<Header = FrameHeader | ScreenHeader | PictureHeader> {
  header: Header;
  /** The bytes of each of the header's parts. */
  parts: Uint8Array[];
}

/** A step of RFC 6902. */
export interface PatchStep {
  op: 'add' | 'remove' | 'replace';
  path: string;
  value?: unknown;
}

export type ServerMessage =
  | ConnectionEvents['welcome' | 'state' | 'clients' | 'progress' | 'note' | 'error']
  | ConnectionEvents['swap' | 'blank']
  | {type: 'state_change', patch: PatchStep[]}
  | {type: 'done', id: number, answer: unknown}
  | {type: 'error', id: number, text: string}
  | {type: 'drop', parcel: number};

/** The `detail` of a Connection's events, by their names. */
export interface ConnectionEvents {
  welcome: Welcome;
  state: State;
  clients: {type: 'clients', clients: Client[]};
  progress: {type: 'progress', task: string, fraction: number};
  note: {type: 'note', text: string};
  /** Only those that answer no request. */
  error: {type: 'error', id: null, text: string};
  frame: Parcel<FrameHeader>;
  screen: Parcel<ScreenHeader>;
  swap: {type: 'swap', frame: number};
  blank: {type: 'blank'};
  /** `refused` is final. `full` lasts until another client leaves. Both set `reason`. */
  link: 'open' | 'lost' | 'full' | 'refused';
  /** The client that is followed from now on. */
  follow: number | null;
  /** All that have been chosen. */
  settings: Settings;
}

// The viewport

/** In the scene's space. Markers and boxes cannot be dragged. */
export type Handle = {id: string | number} & (
  | {kind: 'plane', origin: Vec3, normal: Vec3, bounds: Bounds}
  | {kind: 'point', position: Vec3}
  | {kind: 'line', from: Vec3, to: Vec3}
  | {kind: 'sphere', center: Vec3, radius: number}
  | {kind: 'rectangle', center: Vec3, u: Vec3, v: Vec3}
  | {kind: 'marker', position: Vec3}
  | {kind: 'box', bounds: Bounds});

/** The server's part is that of the last frame. */
export interface Statistics extends Partial<ServerStatistics> {
  framesASecond: number;
  /** From input to the frame that shows it; null before the first. */
  latencyMs: number | null;
  bitsASecond: number;
  decodeMs: number;
  /** Of the last frame. */
  size: Size | null;
  /** Whether the view is reprojected between frames. */
  hybrid: boolean;
}

/** The `detail` of a Viewport's events, by their names. */
export interface ViewportEvents {
  /** A handle as dragged; `final` once it is let go. */
  handle: Handle & {final: boolean};
  /** A click without a drag, in the view's pixels. */
  pick: {pixel: [number, number]};
  /** A new frame is on the screen. */
  frame: FrameHeader;
  /** Something to tell the user, such as a frame that cannot be decoded. */
  problem: {text: string};
}
