export { type ComponentChildren, h, render, type VNode } from "npm:preact@11.3.0";
export { useEffect, useId, useLayoutEffect, useMemo, useRef } from "npm:preact@11.3.0/hooks";
export {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  type Signal,
  signal,
  useSignal,
  useSignalEffect,
} from "npm:@preact/signals@2.12.0";
