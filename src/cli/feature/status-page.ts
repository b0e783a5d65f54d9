import { UsageError } from "../../core/errors.ts";
import { describeDelivery } from "../../features/status/delivery.ts";
import type { FeatureStatus } from "../../features/status/status.ts";
import { deliveryRemarks, deliveryTables } from "../../features/status/tables.ts";
import { renderDeliveryHtml } from "../../reports/html.ts";
import { save } from "../output.ts";

export async function writeStatusPage(
  { features: [row], requirements, items }: FeatureStatus,
  file: string,
): Promise<void> {
  if (!row || !requirements || !items) {
    throw new UsageError(
      "The page shows the evidence of one feature.",
      "Name a feature, or leave out --output.",
    );
  }
  const delivery = { requirements, items };
  const page = renderDeliveryHtml({
    feature: row.name,
    isDelivered: requirements.length > 0 && requirements.every(({ missing }) => missing === null),
    summary: describeDelivery(delivery),
    notes: deliveryRemarks(delivery),
    tables: deliveryTables(delivery),
  });
  await save(file, page);
}
