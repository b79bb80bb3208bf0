// What the panels' modules share.

import {DataState} from '../protocol';
import {Layer} from './model/layer.js';

/** Keys of a layer, a scene or a seed shape. In a change, null restores the default. */
export type Keys = Record<string, any>;

/** Something whose keys a form edits. */
export interface Target {
  /** As asked for, or else as the server chose it. */
  get(key: string): any;
  isSet(key: string): boolean;
  /** Replaces the given keys. */
  set(change: Keys): void;
}

export interface Widget {
  element: HTMLElement;
  /** Called on every change of state. It must leave alone what the user is holding. */
  show(value?: any): void;
}

export interface Binding {
  id: string;
  label: string;
  change(value: any): void;
}

export type Control<T = unknown> = (binding: Binding, target: T) => Widget;

/** One line of a form. */
export interface Row<T> {
  key: string;
  label: string;
  control: Control<T>;
  /** The default. Without one the server chooses, and the row says "auto". */
  usual?: unknown;
  hint?: string;
  /** The control goes under the label, across the panel. */
  wide?: boolean;
  /** There is no default to go back to. */
  required?: boolean;
  when?(target: T): boolean;
  read?(target: T): any;
  /** The change for a value, or for null, if it is more than `{[key]: value}`. */
  write?(value: any, target: T): Keys;
}

/** What a new layer finds. */
export interface Start {
  data: DataState;
  /** The layers of the same data. */
  siblings: Layer[];
  gaze: Layer['gaze'];
}

export interface LayerType {
  label: string;
  hint: string;
  suits(data: DataState, times: number[]): boolean;
  /** The keys of a new one. */
  start?(start: Start): Keys | Promise<Keys>;
  /** A few words for the list. */
  describe(layer: Layer): string;
  shape: Row<Layer>[];
  style: Row<Layer>[];
  placement?: Row<Layer>[];
}

export interface Option {
  value: any;
  label: string;
  group?: string;
}

/** One number at each place: a field, or a component of one. */
export interface Quantity {
  field: string;
  /** Unset is the magnitude. */
  component?: number;
}

export interface Histogram {
  range: number[];
  counts: number[];
}

/** Maps values to positions from 0 to 1, and back. */
export interface Scale {
  low: number;
  high: number;
  position(value: number): number;
  value(position: number): number;
}
