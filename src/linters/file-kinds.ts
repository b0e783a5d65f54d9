// Tells templates and Kubernetes manifests from other files with the same extension.

/** Whether a YAML file only becomes YAML once Helm, Jinja or envsubst has filled it in. */
export function isYamlTemplate(text: string): boolean {
  return /^[ \t]*\{[{%]|^[ \t-]*[\w./-]+: +(\{\{|\$\{\w+\}\s*$)/m.test(text);
}

/** Whether an HTML file holds a template language's tags. */
export function isHtmlTemplate(text: string): boolean {
  return /\{[{%]|<%|<\?php/.test(text);
}

/** Whether a YAML file holds Kubernetes objects as they would be applied: no template, kustomization or patch. */
export function isManifest(text: string): boolean {
  const isForKustomize = /^apiVersion: *["']?kustomize\.config|^[ \t-]*\$patch:/m.test(text);
  return hasObjects(text) && !isForKustomize && !isYamlTemplate(text);
}

export function hasObjects(text: string): boolean {
  return /^apiVersion:/m.test(text) && /^kind:/m.test(text);
}
