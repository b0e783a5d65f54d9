import { isYamlTemplate } from "../documents/templates.ts";

/** Whether a YAML file holds Kubernetes objects as they would be applied: no template, kustomization or patch. */
export function isManifest(text: string): boolean {
  const isForKustomize = /^apiVersion: *["']?kustomize\.config|^[ \t-]*\$patch:/m.test(text);
  return hasObjects(text) && !isForKustomize && !isYamlTemplate(text);
}

export function hasObjects(text: string): boolean {
  return /^apiVersion:/m.test(text) && /^kind:/m.test(text);
}
