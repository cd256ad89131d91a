"""Print what transformers finds in the picture that detr_test.go draws. It needs timm too."""

import torch
from transformers import DetrForObjectDetection

y, x = torch.meshgrid(torch.arange(150), torch.arange(230), indexing="ij")
disc = (x - 90) ** 2 + (y - 70) ** 2 < 40**2
channels = [torch.where(disc, 250, x), torch.where(disc, 130 + (x * y) % 16, y), torch.where(disc, 10, 90)]
mean, spread = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
pixels = (torch.stack(channels) / 255 - mean[:, None, None]) / spread[:, None, None]

model = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
with torch.no_grad():
    out = model(pixel_values=pixels[None])
scores, labels = out.logits[0].softmax(-1)[:, :-1].max(-1)
for q in scores.argsort(descending=True)[:3]:
    cx, cy, w, h = out.pred_boxes[0, q].tolist()
    numbers = [scores[q].item(), cx - w / 2, cy - h / 2, cx + w / 2, cy + h / 2]
    print(f'{{"{model.config.id2label[labels[q].item()]}", [5]float64{{{", ".join(f"{n:.5f}" for n in numbers)}}}}},')
